package redact

import (
	"regexp"
	"strings"
)

// Fields are named TYPE.FIELD, by the struct that declares them.

// constantFields hold only astore's own constants.
var constantFields = wordSet(`
	Problem.Code AgentFinding.Code AgentFinding.Tool Project.Kind Thread.Status Agent.Tool Agent.GoneReason
	Overlay.Kind Detail.Type`)

// publicFields usually hold a public name, but a file can put anything there. A value is kept only
// if all its words are public ones.
var publicFields = wordSet(`
	Dimensions.Model Kind.Type Agent.Status
	Edge.Type Edge.Confidence Edge.Provenance Overlay.LineageKind RepoEvent.Type RepoEvent.Confidence`)

// publicVocabulary has the public words, but for those of the provider keys, which the caller hands in.
var publicVocabulary = strings.Join([]string{
	// Clients, models and their makers.
	`omp code cli`,
	`claude codex gemini opus sonnet haiku gpt 4o o1 o3 o4 mini nano max pro flash lite preview latest thinking 1m synthetic`,
	`anthropic openai google deepseek grok kimi qwen glm mistral llama`,
	// Built-in tools.
	`bash shell read write edit multiedit grep glob ls find list task agent skill webfetch websearch todowrite notebookedit`,
	`exec command apply patch update plan view image web search stdin run file files replace create execute`,
	// Edges and their evidence.
	`fork resume subagent relocation branch repo move rename swap archive alias superseded by curated manifest relocate`,
	`session parent shared events lineage overlays explicit inferred unresolved continuation new pre prefix candidate`,
	`id from forked thread spawn source path header folder parentsession forkedfrom subagents`,
	// Confidence and status.
	`authoritative high medium low manual observed running exited unknown ready degraded`,
}, " ")

// attributeFields are like publicFields, and may also have the attributeVocabulary. Skills, agent types
// and MCP servers are missing on purpose: users choose those names.
var attributeFields = wordSet(`
	Attributes.Tier Attributes.Region Attributes.Biller Attributes.Entry Attributes.Effort Attributes.CacheMissReason
	Session.Entry Compaction.Trigger`)

// attributeVocabulary is kept apart because in a tool's name these words could name an MCP server.
var attributeVocabulary = strings.Join([]string{
	// Price tiers, regions and effort.
	`standard default auto fast priority flex batch us eu apac global not available off none minimal xhigh`,
	// Billers.
	`amazon bedrock vertex azure foundry github openrouter ollama local`,
	// How a client is started.
	`sdk ts py rs tui vscode desktop app mcp`,
	// Why a cache was missed.
	`model system tools messages changed previous message found expired unavailable`,
}, " ")

// releaseVersion matches 2.1.358 and 0.98.0-alpha.4, but no address and no name of a private build.
var releaseVersion = regexp.MustCompile(`^\d{1,4}(\.\d{1,4}){1,2}(-(alpha|beta|rc)(\.?\d{1,4})?)?$`)

// allowList decides which values stay.
type allowList struct{ publicWords, attributeWords map[string]bool }

func newAllowList(providers []string) allowList {
	providerWords := splitWords(strings.Join(providers, "-"))
	public := publicVocabulary + " " + strings.Join(providerWords, " ")
	return allowList{publicWords: wordSet(public), attributeWords: wordSet(public + " " + attributeVocabulary)}
}

func (a allowList) allows(at field, text string) bool {
	switch {
	case constantFields[at.String()]:
		return true
	case at.name == "ClientVersion":
		return releaseVersion.MatchString(text)
	case publicFields[at.String()], at.name == "Provider", at.name == "Providers":
		return isMadeOf(a.publicWords, text)
	case attributeFields[at.String()]:
		return isMadeOf(a.attributeWords, text)
	}
	return false
}

// isMadeOf accepts the given words with versions and dates after them, such as claude-opus-4-5-20251101.
func isMadeOf(words map[string]bool, text string) bool {
	for i, word := range splitWords(text) {
		isVersion := i > 0 && isShortNumber(word)
		if !words[word] && !isVersion {
			return false
		}
	}
	return true
}

func isShortNumber(word string) bool {
	const dateDigits = 8
	return len(word) <= dateDigits && strings.Trim(word, "0123456789") == ""
}

func splitWords(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune("-_./[]<>", r) })
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
