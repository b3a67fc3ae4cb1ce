// Package kilo reads the database of Kilo CLI, which is built on OpenCode and has the same tables.
package kilo

import "astore/extract/internal/opencode"

const (
	parserVersion = 1
	checkedClient = "7.7.9"
)

var client = opencode.Client{Name: "kilo", DatabaseVariable: "KILO_DB", ForksSubagents: true, AddsSubagentCost: true}

// Database holds all sessions. It must be listed before OpenCode's, whose name it can have.
var Database = client.DatabaseFormat(parserVersion, checkedClient)
