// Package redact makes a copy of a ledger that can be shared. It works from an allow-list: every
// string is replaced unless its field is known to be harmless, so a new field is safe by default.
// Equal strings get equal replacements, which keeps every reference and total intact.
package redact

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"astore/load/output"
	"astore/transform/ledger"
	"astore/transform/pricing"
)

// Copy returns the inputs without paths, names, titles or ids. Times, amounts and the given provider keys stay.
func Copy(edition *output.Inputs, providers []string) *output.Inputs {
	r := &redactor{providers: providers, replacements: map[string]string{"": ""}, counts: map[string]int{}, holdsText: map[reflect.Type]bool{}}
	for _, project := range edition.Ledger.Projects {
		r.replace(project.Key, "project")
	}
	l := *edition.Ledger
	r.walk(reflect.ValueOf(&l).Elem(), "", "")
	for i := range l.Projects {
		l.Projects[i].Name = l.Projects[i].Key
	}
	return &output.Inputs{Ledger: &l, Zone: edition.Zone, Idle: edition.Idle, Now: edition.Now, Prices: prices(edition, &l)}
}

// prices returns a table that prices each model, under its new name, as before.
func prices(edition *output.Inputs, redacted *ledger.Ledger) *pricing.Table {
	originals := map[string]string{}
	for no, dimensions := range edition.Ledger.Dimensions {
		originals[redacted.Dimensions[no].Model] = dimensions.Model
	}
	return edition.Prices.Renamed(originals)
}

type redactor struct {
	providers    []string
	replacements map[string]string
	counts       map[string]int
	holdsText    map[reflect.Type]bool
}

// walk redacts a value that is the named field of a struct. It copies whatever the value refers to
// before changing it, and drops what it cannot look into.
func (r *redactor) walk(value reflect.Value, owner, field string) {
	if !r.mayHoldText(value.Type()) {
		return
	}
	switch kind := value.Kind(); {
	case kind == reflect.String:
		value.SetString(r.text(value.String(), owner, field))
	case kind == reflect.Struct:
		public := reflect.New(value.Type()).Elem()
		for i := range value.NumField() {
			if member := public.Field(i); member.CanSet() {
				member.Set(value.Field(i))
				r.walk(member, value.Type().Name(), value.Type().Field(i).Name)
			}
		}
		value.Set(public)
	case kind == reflect.Slice && value.Type().Elem().Kind() != reflect.Uint8:
		value.Set(reflect.AppendSlice(reflect.Zero(value.Type()), value))
		for i := range value.Len() {
			r.walk(value.Index(i), owner, field)
		}
	default:
		value.SetZero()
	}
}

// mayHoldText is false for numbers and what is made of them, such as the large tables.
func (r *redactor) mayHoldText(t reflect.Type) bool {
	holds, isKnown := r.holdsText[t]
	if isKnown {
		return holds
	}
	r.holdsText[t] = true // A type that contains itself.
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			holds = holds || r.mayHoldText(field.Type)
		}
	case reflect.Slice:
		holds = t.Elem().Kind() == reflect.Uint8 || r.mayHoldText(t.Elem())
	default:
		holds = t.Kind() > reflect.Float64
	}
	r.holdsText[t] = holds
	return holds
}

func (r *redactor) text(text, owner, field string) string {
	switch name := owner + "." + field; {
	case ownWords[name], publicFields[name] && (isPublic(text) || slices.Contains(r.providers, text)):
		return text
	case field == "Message":
		return "(left out)"
	case name == "Kind.Type":
		if server, tool, isMCP := strings.Cut(strings.TrimPrefix(text, "mcp__"), "__"); isMCP {
			return "mcp__" + r.replace(server, "server") + "__" + r.replace(tool, "tool")
		}
		return r.replace(text, "tool")
	}
	return r.replace(text, nounOf(owner, field))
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

func nounOf(owner, field string) string {
	switch {
	case field == "ID" && (owner == "Session" || owner == "Edge"):
		return strings.ToLower(owner)
	case strings.HasPrefix(field, "Folder") || strings.HasSuffix(field, "Cwd"):
		return "folder"
	case strings.HasSuffix(field, "Path"):
		return "file"
	case field == "Title" || field == "Model" || field == "Thread" || field == "Agent":
		return strings.ToLower(field)
	}
	return "name"
}
