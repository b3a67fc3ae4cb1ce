package pipeline

import "astore/load/compat"

var compatCommands []*command

var compatOutputs = []*output{{"graph", stageGraph, compat.WriteGraph}}
