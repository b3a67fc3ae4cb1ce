package forget

import (
	"reflect"
	"slices"

	"astore/extract/record"
	"astore/transform/ledger"
)

// recordTables returns the tables in which anything may be mentioned, as slices that can be set. They
// are found by reflection, so that a new table or field cannot be overlooked.
func recordTables(inventory *ledger.Inventory) (tables []reflect.Value) {
	for _, group := range []any{&inventory.SidecarRecords, &inventory.AgentHistory} {
		value := reflect.ValueOf(group).Elem()
		for _, field := range reflect.VisibleFields(value.Type()) {
			if field.Tag.Get("table") != "" && field.Type != reflect.TypeFor[[]record.Tombstone]() {
				tables = append(tables, value.FieldByIndex(field.Index))
			}
		}
	}
	return tables
}

// sourceLineOf returns the line that a record was read from, or zero for a record of the agents' history.
func sourceLineOf(element reflect.Value) (line record.SourceLine) {
	if field := element.FieldByName("SourceLine"); field.IsValid() {
		line, _ = field.Interface().(record.SourceLine)
	}
	return line
}

// outcome is what filtering does to a value. Of two outcomes, the greater one stands.
type outcome uint8

const (
	untouched outcome = iota
	edited
	dropped
)

// filterList drops or edits the elements of a slice of structs that mention a name that is gone, and
// returns those elements as they were. If there are any, the slice becomes a new one.
func (s *nameSet) filterList(list reflect.Value) (changed []reflect.Value) {
	filtered := reflect.MakeSlice(list.Type(), 0, list.Len())
	element := reflect.New(list.Type().Elem()).Elem()
	for _, original := range list.Seq2() {
		element.Set(original)
		result := s.filterValue(element)
		if result != dropped {
			filtered = reflect.Append(filtered, element)
		}
		if result != untouched {
			changed = append(changed, original)
		}
	}
	if len(changed) > 0 {
		list.Set(filtered)
	}
	return changed
}

func (s *nameSet) filterValue(value reflect.Value) outcome {
	switch value.Kind() {
	case reflect.String:
		return s.filterText(value.String())
	case reflect.Struct:
		return s.filterStruct(value)
	case reflect.Slice:
		return s.filterSlice(value)
	}
	return untouched
}

func (s *nameSet) filterText(text string) outcome {
	if s.isMentionedIn(text) {
		return dropped
	}
	return untouched
}

func (s *nameSet) filterStruct(value reflect.Value) (result outcome) {
	if agent, isAgent := value.Addr().Interface().(*record.Agent); isAgent {
		return s.filterAgent(agent)
	}
	for field, member := range value.Fields() {
		if field.IsExported() {
			result = max(result, s.filterValue(member))
		}
	}
	return result
}

func (s *nameSet) filterSlice(value reflect.Value) (result outcome) {
	if value.Len() == 0 {
		return untouched
	}
	switch value.Type().Elem().Kind() {
	case reflect.Uint8:
		return s.filterText(string(value.Bytes()))
	case reflect.Struct:
		// One record may tell of many things, such as all agents of a manager. It loses only those that are gone.
		if changed := s.filterList(value); len(changed) > 0 {
			return edited
		}
		return untouched
	}
	for _, element := range value.Seq2() {
		result = max(result, s.filterValue(element))
	}
	return result
}

// filterAgent lets an agent outlive a session that it ran and its manager, but not its folder.
func (s *nameSet) filterAgent(agent *record.Agent) (result outcome) {
	if slices.ContainsFunc([]string{agent.ID, agent.ToolID, agent.Name, agent.Folder}, s.isMentionedIn) {
		return dropped
	}
	for _, reference := range ledger.ReferencesOf(agent) {
		if s.isMentionedIn(*reference) {
			*reference = ""
			result = edited
		}
	}
	return result
}
