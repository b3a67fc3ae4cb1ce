// Command astore keeps a ledger of coding agents' sessions, without their text.
package main

import (
	"os"

	"astore/pipeline/cli"
)

func main() { os.Exit(cli.Main()) }
