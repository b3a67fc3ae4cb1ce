package graph

import (
	"astore/extract/record"
	"astore/load/encode"
)

// Inputs are the paths that the data files name as their sources.
type Inputs struct {
	ManifestPath  string   `json:"manifestPath"`
	ManifestPaths []string `json:"manifestPaths"`
	OverlayPath   string   `json:"overlayPath"`
	SessionsDir   string   `json:"sessionsDir"`
}

type header struct {
	GeneratedAt record.Time `json:"generatedAt"`
	Inputs      Inputs      `json:"inputs"`
}

type lineageData struct {
	header
	LabelsBySession map[string]labelData   `json:"sessionLabelsBySession"`
	LabelsByID      map[string]labelData   `json:"sessionLabelsById"`
	Stats           map[string]sessionData `json:"sessionStats"`
	Starts          []startData            `json:"sessionStarts"`
	Edges           []edgeData             `json:"edges"`
}

type timelineData struct {
	header
	Mode    string      `json:"mode"`
	MinTime record.Time `json:"minTime"`
	MaxTime record.Time `json:"maxTime"`
	Rows    []rowData   `json:"rows"`
	Starts  []startData `json:"starts"`
	Edges   []edgeData  `json:"edges"`
}

type inventoryData struct {
	header
	Sessions []sessionData `json:"sessions"`
}

type labelData struct {
	Kind    string          `json:"kind"`
	Session string          `json:"session"`
	Cwd     encode.Nullable `json:"cwd"`
	Label   string          `json:"label"`
}

type rowData struct {
	Path  string `json:"path"`
	Label string `json:"label"`
}

type sessionData struct {
	ID       string          `json:"sessionId"`
	Provider string          `json:"provider"`
	Path     string          `json:"path"`
	Label    string          `json:"label"`
	Exists   bool            `json:"exists"`
	Lines    int32           `json:"currentLines"`
	Start    record.Time     `json:"startTimestamp"`
	First    record.Time     `json:"firstTimestamp"`
	Last     record.Time     `json:"lastTimestamp"`
	Cwd      encode.Nullable `json:"cwd"`
	Bytes    int64           `json:"bytes"`
}

func newSessionData(n *Node) sessionData {
	return sessionData{
		ID:       n.ID,
		Provider: n.Provider,
		Path:     n.Path,
		Label:    n.Label,
		Exists:   n.Present,
		Lines:    n.Lines,
		Start:    n.Began(),
		First:    n.First,
		Last:     n.Last,
		Cwd:      encode.Nullable(n.Folder),
		Bytes:    n.Bytes,
	}
}

type startData struct {
	Path   string      `json:"path"`
	Time   record.Time `json:"ts"`
	Label  string      `json:"label"`
	Lines  int32       `json:"currentLines"`
	Exists bool        `json:"exists"`
}

func newStartData(n *Node) startData {
	return startData{Path: n.Path, Time: n.Began(), Label: n.Label, Lines: n.Lines, Exists: n.Present}
}

type edgeData struct {
	ID                     string          `json:"id"`
	Kind                   string          `json:"kind"`
	ManifestIndex          int             `json:"manifestIndex,omitempty"`
	LineageKind            string          `json:"lineageKind"`
	Time                   record.Time     `json:"ts"`
	FromCwd                encode.Nullable `json:"fromCwd"`
	ToCwd                  encode.Nullable `json:"toCwd"`
	Source                 string          `json:"sourceSession"`
	Destination            string          `json:"destinationSession"`
	SourceLinesAtEvent     *int64          `json:"sourceLinesAtEvent"`
	SourceLastAtEvent      record.Time     `json:"sourceLastTimestampAtEvent"`
	SourceLines            int32           `json:"sourceCurrentLines"`
	DestinationLines       int32           `json:"destinationCurrentLines"`
	Confidence             string          `json:"confidence"`
	Provenance             string          `json:"provenance"`
	RecordConfidence       string          `json:"recordConfidence,omitempty"`
	ContinuationConfidence string          `json:"continuationConfidence,omitempty"`
	DisplayLabel           string          `json:"displayLabel,omitempty"`
	Replacements           *int64          `json:"replacements,omitempty"`
}
