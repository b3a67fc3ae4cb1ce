// Command astore keeps a ledger of coding agents' sessions, without their text.
package main

import (
	"os"

	"astore/pipeline"
)

func main() { os.Exit(pipeline.Main()) }
