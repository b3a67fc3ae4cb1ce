package compat

import (
	"strings"

	"astore/transform/ledger"
)

// pathAliasRow is a name that an overlay gives to a folder.
type pathAliasRow struct {
	ID         string `json:"id"`
	AliasType  string `json:"aliasType"`
	FromValue  string `json:"fromValue,omitempty"`
	ToValue    string `json:"toValue,omitempty"`
	Confidence string `json:"confidence,omitempty"`
	Notes      string `json:"notes,omitempty"`
}

func (b builder) pathAliases() []pathAliasRow {
	return mapSlice(b.Ledger.FolderAliases(), func(alias *ledger.FolderAlias) pathAliasRow {
		return pathAliasRow{
			ID:         alias.ID,
			AliasType:  "path",
			FromValue:  alias.Folder,
			ToValue:    alias.Label,
			Confidence: alias.Confidence,
			Notes:      joinNotes(alias.Notes),
		}
	})
}

// classificationRow is what an overlay says that an edge is.
type classificationRow struct {
	ID             string                 `json:"id"`
	TargetType     string                 `json:"targetType"`
	TargetID       string                 `json:"targetId"`
	Classification optionalText           `json:"classification,omitempty"`
	Confidence     string                 `json:"confidence"`
	Source         string                 `json:"source"`
	Notes          string                 `json:"notes,omitempty"`
	Metadata       classificationMetadata `json:"metadata"`
}

type classificationMetadata struct {
	ContinuationConfidence string   `json:"continuationConfidence,omitempty"`
	DisplayLabel           string   `json:"displayLabel,omitempty"`
	Evidence               []string `json:"evidence,omitempty"`
}

func (b builder) classifications() []classificationRow {
	return mapSlice(b.Ledger.Classifications(), func(c *ledger.Classification) classificationRow {
		return classificationRow{
			ID:             c.ID,
			TargetType:     "edge",
			TargetID:       c.EdgeID,
			Classification: b.text(c.LineageKind),
			Confidence:     c.Confidence,
			Source:         "lineage-overlays",
			Notes:          joinNotes(c.Notes),
			Metadata: classificationMetadata{
				ContinuationConfidence: c.ContinuationConfidence,
				DisplayLabel:           c.Label,
				Evidence:               c.Evidence,
			},
		}
	})
}

// joinNotes returns an overlay's notes as one text.
func joinNotes(notes []string) string { return strings.Join(notes, "; ") }
