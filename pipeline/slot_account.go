package pipeline

import "astore/transform"

var accountCommands []*command

var accountOutputs []*output

func (a *app) followMigrations(*transform.Inventory) {}
