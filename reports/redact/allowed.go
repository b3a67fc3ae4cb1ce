package redact

import (
	"strings"
	"unicode"
)

// ownWords are the fields that hold only astore's own constants.
var ownWords = set(`Problem.Code AgentFinding.Code AgentFinding.Tool Project.Kind Thread.Status Agent.Tool Agent.GoneReason Overlay.Kind
	DetailValues.Type`)

// publicFields usually hold a public name, but a file can put anything there. A value is kept only
// if all its words are public ones.
var publicFields = set(`Session.Provider Observation.Provider Project.Providers Dimensions.Model Kind.Type
	Edge.Type Edge.Confidence Edge.Provenance Overlay.LineageKind RepoEvent.Type RepoEvent.Confidence Agent.Status Agent.Provider
	Attributes.Tier Attributes.Region Attributes.Biller Attributes.Entry Attributes.Effort Attributes.CacheMissReason
	ClientTotal.Provider Compaction.Trigger`)

var publicWords = set(`
	pi claude codex oh my omp gemini opencode factory copilot rovodev late code cli
	opus sonnet haiku gpt 4o o1 o3 o4 mini nano max pro flash lite preview latest thinking 1m synthetic
	anthropic openai google deepseek grok kimi qwen glm mistral llama
	bash shell read write edit multiedit grep glob ls find list task agent skill webfetch websearch todowrite notebookedit
	exec command apply patch update plan view image web search stdin run file files replace create execute
	fork resume subagent relocation branch repo move rename swap archive alias superseded by curated manifest relocate
	session parent shared events lineage overlays explicit inferred unresolved continuation new pre prefix candidate
	id from forked thread spawn source path header folder parentsession forkedfrom subagents
	authoritative high medium low manual observed running exited unknown ready degraded
	fast priority flex batch us eu global bedrock vertex sdk ts py vscode desktop minimal xhigh none auto
	tools system messages model changed`)

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}

// isPublic accepts public words with versions and dates between them, such as claude-opus-4-5-20251101.
func isPublic(text string) bool {
	const dateDigits = 8
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune("-_./[]<>", r) })
	for i, word := range words {
		isNumber := len(word) <= dateDigits && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsDigit(r) })
		if !publicWords[word] && (!isNumber || i == 0) {
			return false
		}
	}
	return true
}
