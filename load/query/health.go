package query

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"

	"astore/extract/record"
	"astore/load/internal/duck"
	"astore/load/store"
)

var (
	//go:embed clients.sql
	clientsSQL string
	//go:embed problem_kinds.sql
	problemKindsSQL string
)

// UnreadUsage is the code of the problem that a row type or table has token counts which are not read.
const UnreadUsage = "unread_usage"

// Health is what the store shows of how well each client's files are read.
type Health struct {
	Clients  []ClientHealth
	Problems []ProblemKind
}

// ClientHealth sums up one provider's sessions, of all hosts.
type ClientHealth struct {
	Provider string `db:"provider"`
	// Sessions leaves out sub-agents.
	Sessions int64 `db:"sessions"`
	// Versions are those of the client that wrote to them, in no order.
	Versions []string `db:"versions"`
	// Turns counts the prompts that got a reply, in sessions that have no usage for the whole.
	Turns             int64 `db:"turns"`
	TurnsWithoutUsage int64 `db:"turns_without_usage"`
	// ReportedTokens is the sum of the client's own running totals, and GapTokens the part that no row records.
	ReportedTokens int64 `db:"reported_tokens"`
	GapTokens      int64 `db:"gap_tokens"`
}

// ProblemKind counts like problems.
type ProblemKind struct {
	// Provider is empty for a problem that is in no client's file.
	Provider string `db:"provider"`
	Code     string `db:"code"`
	// Message is empty except for unread usage.
	Message string `db:"message"`
	Count   int64  `db:"count"`
}

// ReadHealth reads every row of the store, so it takes longer than a question.
func ReadHealth(from *store.Store) (*Health, error) {
	arguments := strings.NewReplacer(
		"$prompt", strconv.Itoa(int(record.Prompt)),
		"$message", strconv.Itoa(int(record.Message)),
		"$unread", duck.Quote(UnreadUsage))
	var health Health
	err := from.RaiseMemoryLimit()
	if err == nil {
		err = from.Conn().Select(&health.Clients, arguments.Replace(clientsSQL))
	}
	if err == nil {
		err = from.Conn().Select(&health.Problems, arguments.Replace(problemKindsSQL))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the store: %w", err)
	}
	return &health, nil
}
