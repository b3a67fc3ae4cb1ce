// Package extract finds sources, sees what changed, and reads them into provider-neutral records.
// It never writes.
package extract

import (
	"slices"

	"astore/extract/internal/agentcode"
	"astore/extract/internal/agentfile"
	"astore/extract/internal/agentscli"
	"astore/extract/internal/amp"
	"astore/extract/internal/antigravity"
	"astore/extract/internal/autonomos"
	"astore/extract/internal/claude"
	"astore/extract/internal/cline"
	"astore/extract/internal/codex"
	"astore/extract/internal/copilot"
	"astore/extract/internal/curated"
	"astore/extract/internal/devkit"
	"astore/extract/internal/exports"
	"astore/extract/internal/factory"
	"astore/extract/internal/gemini"
	"astore/extract/internal/goose"
	"astore/extract/internal/grok"
	"astore/extract/internal/hermes"
	"astore/extract/internal/identities"
	"astore/extract/internal/kilo"
	"astore/extract/internal/kimi"
	"astore/extract/internal/late"
	"astore/extract/internal/omp"
	"astore/extract/internal/openclaw"
	"astore/extract/internal/opencode"
	"astore/extract/internal/pi"
	"astore/extract/internal/qwen"
	"astore/extract/internal/rovodev"
	"astore/extract/internal/source"
	"astore/extract/internal/tombstone"
	"astore/extract/internal/vscode"
)

// formats is the one list of what is read. Where two recognise a file, the first wins.
var formats = []*source.Format{
	pi.Relocations,
	pi.LineageNames,
	openclaw.Database,
	openclaw.Transcript,
	qwen.Totals,
	qwen.Transcript,
	kimi.Wire,
	grok.Updates,
	grok.Log,
	vscode.Log,
	vscode.Document,
	cline.Conversation,
	amp.Thread,
	goose.Database,
	hermes.Database,
	antigravity.Conversation,
	antigravity.Encrypted,
	omp.Transcript,
	factory.Transcript,
	copilot.Events,
	gemini.Log,
	gemini.Document,
	kilo.Database,
	opencode.Database,
	opencode.Tree,
	rovodev.Context,
	late.History,
	claude.Transcript,
	codex.Rollout,
	codex.Names,
	pi.Transcript,
	exports.Manual,

	identities.Sidecar,
	curated.Overlays,
	curated.Marks,
	curated.BackupEvidence,
	tombstone.Sidecar,

	autonomos.Legacy,
	autonomos.Record,
	devkit.Registry,
	devkit.LegacyRegistry,
	agentcode.Workspace,
	agentfile.Sidecar,
	agentscli.Manifest,
}

// Home is the home directory that is read, and the variables that apply to it.
type Home = source.Home

// Providers lists the keys of the clients whose sessions are read.
func Providers() []string {
	var providers []string
	for _, format := range formats {
		if !format.IsSidecar && !slices.Contains(providers, format.Provider) {
			providers = append(providers, format.Provider)
		}
	}
	return providers
}
