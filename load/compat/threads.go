package compat

import (
	"astore/extract/record"
	"astore/load/encode"
	"astore/transform/ledger"
)

// filesByThread returns each thread's files: a session comes after its ancestors, and its copies
// right after it.
func (x *index) filesByThread() map[string][]*file {
	byThread := make(map[string][]*file, len(x.Ledger.Threads))
	for i := range x.Ledger.Sessions {
		session := &x.Ledger.Sessions[i]
		primary := x.primary[session.ID]
		byThread[session.Thread] = append(byThread[session.Thread], primary)
		byThread[session.Thread] = append(byThread[session.Thread], primary.copies...)
	}
	return byThread
}

// threadRow is the sessions that are one piece of work.
type threadRow struct {
	ID         string         `json:"id"`
	Label      optionalText   `json:"label,omitempty"`
	Confidence string         `json:"confidence"`
	Source     string         `json:"source"`
	Metadata   threadMetadata `json:"metadata"`
}

type threadMetadata struct {
	SessionCount       int      `json:"sessionCount"`
	ProviderSessionIDs []string `json:"providerSessionIds"`
	Name               string   `json:"name,omitempty"`
}

func (b builder) threads() []threadRow {
	filesByThread := b.filesByThread()
	return mapSlice(b.Ledger.Threads, func(thread *ledger.Thread) threadRow {
		files := filesByThread[thread.ID]
		var providerIDs []string
		for _, f := range files {
			if f.ProviderID != "" {
				providerIDs = append(providerIDs, f.ProviderID)
			}
		}
		return threadRow{
			ID:         thread.ID,
			Label:      b.text(thread.Label),
			Confidence: ledger.High,
			Source:     "derived-lineage",
			Metadata: threadMetadata{
				SessionCount:       len(files),
				ProviderSessionIDs: sortedSet(providerIDs),
				Name:               thread.Name,
			},
		}
	})
}

// threadMemberRow is a session's place in its thread.
type threadMemberRow struct {
	ID            string               `json:"id"`
	ThreadID      string               `json:"threadId"`
	SessionID     string               `json:"sessionId"`
	ObservationID string               `json:"observationId"`
	Role          string               `json:"role"`
	Ordinal       int                  `json:"ordinal"`
	Metadata      threadMemberMetadata `json:"metadata"`
}

type threadMemberMetadata struct {
	Cwd string `json:"cwd,omitempty"`
}

func (b builder) threadMembers() []threadMemberRow {
	filesByThread := b.filesByThread()
	rows := make([]threadMemberRow, 0, len(b.files))
	for i := range b.Ledger.Threads {
		threadID := b.Ledger.Threads[i].ID
		for ordinal, f := range filesByThread[threadID] {
			role := "member"
			if ordinal == 0 {
				role = "root"
			}
			rows = append(rows, threadMemberRow{
				ID:            record.PublicID("thread_member", threadID, f.alias),
				ThreadID:      threadID,
				SessionID:     f.alias,
				ObservationID: f.observationID,
				Role:          role,
				Ordinal:       ordinal,
				Metadata:      threadMemberMetadata{Cwd: f.cwd()},
			})
		}
	}
	return rows
}

// threadEdgeRow says what an edge means for its thread.
type threadEdgeRow struct {
	ID              string             `json:"id"`
	ThreadID        string             `json:"threadId"`
	SourceSessionID string             `json:"sourceSessionId"`
	TargetSessionID string             `json:"targetSessionId"`
	Relation        string             `json:"relation"`
	EdgeID          string             `json:"edgeId"`
	Confidence      string             `json:"confidence"`
	Source          string             `json:"source"`
	Metadata        threadEdgeMetadata `json:"metadata"`
}

type threadEdgeMetadata struct {
	Classifications []string `json:"classifications"`
	EdgeType        string   `json:"edgeType"`
	Reasons         []string `json:"reasons"`
}

func (b builder) threadEdges() []threadEdgeRow {
	classificationsByEdge := map[string][]string{}
	for _, c := range b.Ledger.Classifications() {
		classificationsByEdge[c.EdgeID] = append(classificationsByEdge[c.EdgeID], c.LineageKind)
	}
	rows := make([]threadEdgeRow, len(b.Ledger.ThreadEdges))
	for i, threadEdge := range b.Ledger.ThreadEdges {
		edge := &b.Ledger.Edges[i]
		rows[i] = threadEdgeRow{
			ID:              record.PublicID("thread_edge", threadEdge.Thread, edge.ID),
			ThreadID:        threadEdge.Thread,
			SourceSessionID: b.primary[edge.Source].alias,
			TargetSessionID: b.primary[edge.Target].alias,
			Relation:        string(threadEdge.Relation),
			EdgeID:          edge.ID,
			Confidence:      edge.Confidence,
			Source:          edge.Provenance,
			Metadata: threadEdgeMetadata{
				Classifications: encode.List(classificationsByEdge[edge.ID]),
				EdgeType:        string(edge.Type),
				Reasons:         []string{threadEdge.Reason},
			},
		}
	}
	return rows
}

// resumeTargetRow says where a thread goes on.
type resumeTargetRow struct {
	ID                       string               `json:"id"`
	ThreadID                 string               `json:"threadId"`
	Status                   string               `json:"status"`
	RecommendedSessionID     optionalText         `json:"recommendedSessionId,omitempty"`
	RecommendedObservationID optionalText         `json:"recommendedObservationId,omitempty"`
	ActiveLeafSessionIDs     []string             `json:"activeLeafSessionIds"`
	RecoverableSessionIDs    []string             `json:"recoverableSessionIds"`
	Reasons                  []string             `json:"reasons"`
	Metadata                 resumeTargetMetadata `json:"metadata"`
}

type resumeTargetMetadata struct {
	LeafCount          int `json:"leafCount"`
	PreservedLeafCount int `json:"preservedLeafCount"`
}

func (b builder) resumeTargets() []resumeTargetRow {
	isPreserved := map[string]bool{}
	for i := range b.Ledger.Marks {
		if mark := &b.Ledger.Marks[i]; mark.Type == ledger.Preserve {
			isPreserved[mark.SessionID] = true
		}
	}
	return mapSlice(b.Ledger.Threads, func(thread *ledger.Thread) resumeTargetRow {
		var alias, observationID string
		if recommended := b.primary[thread.Recommended]; recommended != nil {
			alias = recommended.alias
			observationID = recommended.observationID
		}
		metadata := resumeTargetMetadata{LeafCount: len(thread.Active) + len(thread.Recoverable)}
		for _, sessionID := range thread.Active {
			if isPreserved[sessionID] {
				metadata.PreservedLeafCount++
			}
		}
		return resumeTargetRow{
			ID:                       record.PublicID("resume", thread.ID),
			ThreadID:                 thread.ID,
			Status:                   string(thread.Status),
			RecommendedSessionID:     b.text(alias),
			RecommendedObservationID: b.text(observationID),
			ActiveLeafSessionIDs:     b.aliasesOf(thread.Active),
			RecoverableSessionIDs:    b.aliasesOf(thread.Recoverable),
			Reasons:                  thread.Reasons(),
			Metadata:                 metadata,
		}
	})
}
