// Package redact takes a ledger, and returns a copy that can be shared. It works from an allow-list:
// every string is replaced unless its field is known to be harmless, so a new field is safe by
// default. Equal strings get equal replacements, which keeps every reference and total intact.
package redact

import (
	"reflect"
	"strconv"
	"strings"

	"astore/load/output"
	"astore/transform/ledger"
	"astore/transform/pricing"
)

// Copy returns the inputs without paths, names, titles or ids. Times, amounts and the given provider keys stay.
func Copy(in *output.Inputs, providers []string) *output.Inputs {
	r := newRedactor(providers)
	// Projects come first, so that each is called project-N wherever its key appears.
	for _, project := range in.Ledger.Projects {
		r.replace(project.Key, "project")
	}
	redacted := *in.Ledger
	r.walk(reflect.ValueOf(&redacted).Elem(), field{})
	for i := range redacted.Projects {
		redacted.Projects[i].Name = redacted.Projects[i].Key
	}
	return &output.Inputs{
		Ledger: &redacted,
		Zone:   in.Zone,
		Idle:   in.Idle,
		Now:    in.Now,
		Prices: renamedPrices(in, &redacted),
		Groups: renamedGroups(in, &redacted),
		People: renamedPeople(in, &redacted),
	}
}

// renamedPrices returns a table that prices each model, under its new name, as before.
func renamedPrices(in *output.Inputs, redacted *ledger.Ledger) *pricing.Table {
	originals := map[string]string{}
	for no, dimensions := range in.Ledger.Dimensions {
		originals[redacted.Dimensions[no].Model] = dimensions.Model
	}
	return in.Prices.Renamed(originals)
}

// field is a struct's field, by the names of both.
type field struct{ owner, name string }

func (f field) String() string { return f.owner + "." + f.name }

type redactor struct {
	allowed      allowList
	replacements map[string]string
	// counts has how many replacements each noun has had.
	counts map[string]int
	// holdsText remembers the answers of mayHoldText.
	holdsText map[reflect.Type]bool
}

func newRedactor(providers []string) *redactor {
	return &redactor{
		allowed:      newAllowList(providers),
		replacements: map[string]string{"": ""},
		counts:       map[string]int{},
		holdsText:    map[reflect.Type]bool{},
	}
}

// walk redacts the value of a field. It copies whatever the value refers to before changing it, and
// clears what it cannot look into: unexported fields, bytes, maps and pointers.
func (r *redactor) walk(value reflect.Value, at field) {
	t := value.Type()
	switch {
	case !r.mayHoldText(t):
	case t.Kind() == reflect.String:
		value.SetString(r.redactText(value.String(), at))
	case t.Kind() == reflect.Struct:
		exported := reflect.New(t).Elem()
		for i := range t.NumField() {
			if member := exported.Field(i); member.CanSet() {
				member.Set(value.Field(i))
				r.walk(member, field{owner: t.Name(), name: t.Field(i).Name})
			}
		}
		value.Set(exported)
	case t.Kind() == reflect.Slice && t.Elem().Kind() != reflect.Uint8:
		value.Set(reflect.AppendSlice(reflect.Zero(t), value))
		for i := range value.Len() {
			r.walk(value.Index(i), at)
		}
	default:
		value.SetZero()
	}
}

// mayHoldText is false for numbers and what is made of them, such as the large tables.
func (r *redactor) mayHoldText(t reflect.Type) bool {
	if holds, isKnown := r.holdsText[t]; isKnown {
		return holds
	}
	r.holdsText[t] = true // This ends the recursion of a type that contains itself.
	holds := false
	switch t.Kind() {
	case reflect.Struct:
		for member := range t.Fields() {
			holds = holds || r.mayHoldText(member.Type)
		}
	case reflect.Slice:
		holds = t.Elem().Kind() == reflect.Uint8 || r.mayHoldText(t.Elem())
	default:
		holds = t.Kind() > reflect.Float64 // The kinds up to Float64 are bools and numbers.
	}
	r.holdsText[t] = holds
	return holds
}

func (r *redactor) redactText(text string, at field) string {
	switch {
	case r.allowed.allows(at, text):
		return text
	case at.name == "Message":
		return "(left out)"
	case at == field{owner: "Kind", name: "Type"}:
		return r.replaceToolName(text)
	}
	return r.replace(text, nounFor(at))
}

// replaceToolName keeps the form mcp__SERVER__TOOL, so that tools still group by server.
func (r *redactor) replaceToolName(name string) string {
	server, tool, isMCP := strings.Cut(strings.TrimPrefix(name, "mcp__"), "__")
	if !isMCP {
		return r.replace(name, "tool")
	}
	return "mcp__" + r.replace(server, "server") + "__" + r.replace(tool, "tool")
}

// replace numbers texts as they come. A hash would let a guessed name be confirmed.
func (r *redactor) replace(text, noun string) string {
	replacement, isKnown := r.replacements[text]
	if !isKnown {
		r.counts[noun]++
		replacement = noun + "-" + strconv.Itoa(r.counts[noun])
		r.replacements[text] = replacement
	}
	return replacement
}

// nounFor returns the word that a field's replacements begin with.
func nounFor(at field) string {
	switch at.String() {
	case "Session.ID", "Edge.ID":
		return strings.ToLower(at.owner)
	case "Kind.Subtype":
		return "server"
	}
	switch at.name {
	case "Title", "Model", "Thread", "Agent", "Skill":
		return strings.ToLower(at.name)
	case "AgentType":
		return "agent-type"
	}
	switch {
	case strings.HasPrefix(at.name, "Folder"), strings.HasSuffix(at.name, "Cwd"):
		return "folder"
	case strings.HasSuffix(at.name, "Path"):
		return "file"
	}
	return "name"
}
