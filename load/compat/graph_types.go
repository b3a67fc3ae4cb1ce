// Package compat writes the ledger in the layouts of agent-session-store. Those have one session
// per file, under a path-hashed id.
package compat

import (
	"astore/extract/record"
	"astore/load"
)

// Graph is graph-export.json.
type Graph struct {
	GeneratedAt       record.Time        `json:"generatedAt"`
	Source            string             `json:"source"`
	GraphFilters      graphFilters       `json:"graphFilters"`
	Sessions          []graphSession     `json:"sessions"`
	Edges             []graphEdge        `json:"edges"`
	Labels            []graphLabel       `json:"labels"`
	CompactionEvents  []compactionEvent  `json:"compactionEvents"`
	ActiveTimeMetrics []activeTimeMetric `json:"activeTimeMetrics"`
}

type graphFilters struct {
	ExcludedNoiseSessions int    `json:"excludedNoiseSessions"`
	Policy                string `json:"policy"`
}

type graphSession struct {
	ID                string          `json:"id"`
	Provider          string          `json:"provider"`
	ProviderSessionID load.Nullable   `json:"providerSessionId"`
	CanonicalKey      string          `json:"canonicalKey"`
	FirstSeenAt       record.Time     `json:"firstSeenAt"`
	LastSeenAt        record.Time     `json:"lastSeenAt"`
	StartTimestamp    record.Time     `json:"startTimestamp"`
	EndTimestamp      record.Time     `json:"endTimestamp"`
	LineCount         int32           `json:"lineCount"`
	ByteCount         int64           `json:"byteCount"`
	ContentSHA256     load.Nullable   `json:"contentSha256"`
	Metadata          sessionMetadata `json:"metadata"`
}

type sessionMetadata struct {
	SessionID   string `json:"sessionId"`
	Cwd         string `json:"cwd,omitempty"`
	DisplayName string `json:"displayName,omitempty"`
	Present     bool   `json:"present"`
}

type graphEdge struct {
	ID              string          `json:"id"`
	SourceSessionID string          `json:"sourceSessionId"`
	TargetSessionID string          `json:"targetSessionId"`
	EdgeType        record.Relation `json:"edgeType"`
	Timestamp       record.Time     `json:"timestamp"`
	Confidence      string          `json:"confidence"`
	Provenance      string          `json:"provenance"`
}

type graphLabel struct {
	TargetType string `json:"targetType"`
	TargetID   string `json:"targetId"`
	LabelType  string `json:"labelType"`
	Value      string `json:"value"`
	Confidence string `json:"confidence"`
}

type compactionEvent struct {
	SessionID         string      `json:"sessionId"`
	EventCount        int         `json:"eventCount"`
	FirstCompactionAt record.Time `json:"firstCompactionAt"`
	LastCompactionAt  record.Time `json:"lastCompactionAt"`
}

type activeTimeMetric struct {
	Project        string  `json:"project"`
	ActiveMinutes  float64 `json:"activeMinutes"`
	ActiveHours    float64 `json:"activeHours"`
	WorkBlockCount int     `json:"workBlockCount"`
}
