package transform

import (
	"reflect"
	"slices"
	"strings"
	"unicode"

	"astore/extract/record"
	"astore/transform/folderpath"
	"astore/transform/internal/tombstone"
)

// noteTables gives the tables in which anything may be mentioned, whatever they are.
func (s *sifting) noteTables() (tables []reflect.Value) {
	for _, holder := range []any{&s.facts.SidecarRecords, &s.facts.AgentHistory} {
		value := reflect.ValueOf(holder).Elem()
		for _, field := range reflect.VisibleFields(value.Type()) {
			if field.Tag.Get("table") != "" && field.Type != reflect.TypeFor[[]record.Tombstone]() {
				tables = append(tables, value.FieldByIndex(field.Index))
			}
		}
	}
	return tables
}

func originOf(note reflect.Value) (origin record.SourceLine) {
	if field := note.FieldByName("SourceLine"); field.IsValid() {
		origin, _ = field.Interface().(record.SourceLine)
	}
	return origin
}

func (s *sifting) filesWithNotes() map[record.Key]bool {
	files := map[record.Key]bool{}
	for _, table := range s.noteTables() {
		for _, note := range table.Seq2() {
			files[originOf(note).File] = true
		}
	}
	return files
}

// siftNotes drops the notes that mention something that is gone.
func (s *sifting) siftNotes() {
	s.buryCuratedProjects()
	s.buryAgents()
	s.buryManualExports()
	// A forgotten folder may lie above others, as a home directory does. It then takes nothing with it.
	for no := range s.livingPlaces {
		s.keepAbove(s.places.list[no].Folder)
	}
	hosts := map[record.Key]string{}
	for i := range s.facts.Files {
		file := &s.facts.Files[i]
		if hosts[file.Key] = file.Host; file.Root != "" && !s.isAlive[tombstone.HashName(aboveHashes, file.Root)] {
			s.keepAbove(file.Root + "/.")
		}
	}
	for _, table := range s.noteTables() {
		s.siftList(table, func(note reflect.Value) {
			origin := originOf(note)
			if s.removal.IsEmpty = false; origin.Path == "" {
				return
			}
			if s.hosts[s.hostName(hosts[origin.File])] = true; hosts[origin.File] == "" {
				s.notes[origin.Path] = true
			}
		})
	}
	s.facts.Renumber()
}

// aboveHashes are of the folders that something in the store lies below.
var aboveHashes = record.NewKey("folder above")

func (s *sifting) keepAbove(path string) {
	for dir := folderpath.Dir(path); dir != ""; dir = folderpath.Dir(dir) {
		s.isAlive[tombstone.HashName(aboveHashes, dir)] = true
	}
}

// buryCuratedProjects drops what the sidecar says of a forgotten project, unless work on it has gone on.
func (s *sifting) buryCuratedProjects() {
	isAlive := map[string]bool{}
	for no := range s.livingPlaces {
		isAlive[s.places.list[no].Project] = true
	}
	isGone := func(key string) bool {
		return key != "" && !isAlive[key] && s.Projects[tombstone.HashName(tombstone.ProjectHashes, key)] != 0
	}
	for key, project := range s.places.projects.known {
		if isGone(key) {
			s.bury(tombstone.Forgotten, project.IdentityID)
		} else if isAlive[key] {
			s.isAlive[tombstone.HashName(tombstone.NameHashes, project.IdentityID)] = true
		}
	}
	s.facts.RepoNotes = slices.DeleteFunc(slices.Clone(s.facts.RepoNotes), func(note record.RepoRecord) bool {
		if !isGone(note.Content.StableName) && !isGone(note.Content.RelatedName) {
			return false
		}
		s.removal.IsEmpty, s.notes[note.Path] = false, true
		return true
	})
}

// buryAgents gives tombstones to the agents of folders that are gone, so that their log and edits go too.
func (s *sifting) buryAgents() {
	for i := range s.facts.KnownAgents {
		if agent := &s.facts.KnownAgents[i].Agent; s.isGone(tombstone.NameHashes, agent.Folder) {
			s.bury(s.causeOf(tombstone.NameHashes, agent.Folder), agent.ID)
		} else {
			s.isAlive[tombstone.HashName(tombstone.NameHashes, agent.ID)] = true
		}
	}
}

// buryManualExports gives tombstones to the files that people made only of sessions that are gone.
func (s *sifting) buryManualExports() {
	for _, export := range s.facts.Exports {
		why := tombstone.Kept
		for _, mention := range export.Mentions {
			why = max(why, s.Names.Causes[mention])
		}
		if why != tombstone.Kept && !slices.ContainsFunc(export.Mentions, func(mention record.Key) bool { return s.isAlive[mention] }) {
			s.bury(why, export.Path)
		}
	}
}

// siftList makes a slice of structs a new one if any element goes or changes, and tells struck of each such.
func (s *sifting) siftList(list reflect.Value, struck func(element reflect.Value)) {
	sifted, isChanged := reflect.MakeSlice(list.Type(), 0, list.Len()), false
	element := reflect.New(list.Type().Elem()).Elem()
	for _, original := range list.Seq2() {
		element.Set(original)
		var isEdited bool
		goes := s.siftValue(element, &isEdited)
		if !goes {
			sifted = reflect.Append(sifted, element)
		}
		if goes || isEdited {
			isChanged = true
			struck(original)
		}
	}
	if isChanged {
		list.Set(sifted)
	}
}

// siftValue reports whether a value mentions something that is gone. A list of structs within it
// only loses those elements, since a file may tell of many things in one note.
func (s *sifting) siftValue(value reflect.Value, isEdited *bool) (goes bool) {
	switch kind := value.Kind(); {
	case kind == reflect.String:
		return s.mentionsGone(value.String())
	case kind == reflect.Struct:
		if agent, isAgent := value.Addr().Interface().(*record.Agent); isAgent {
			return s.siftAgent(agent, isEdited)
		}
		for field, member := range value.Fields() {
			goes = goes || field.IsExported() && s.siftValue(member, isEdited)
		}
	case kind != reflect.Slice || value.Len() == 0:
	case value.Type().Elem().Kind() == reflect.Uint8:
		return s.mentionsGone(string(value.Bytes()))
	case value.Type().Elem().Kind() == reflect.Struct:
		s.siftList(value, func(reflect.Value) { *isEdited = true })
	default:
		for _, element := range value.Seq2() {
			goes = goes || s.siftValue(element, isEdited)
		}
	}
	return goes
}

// siftAgent lets an agent outlive a session that it ran, but not its folder.
func (s *sifting) siftAgent(agent *record.Agent, isEdited *bool) (goes bool) {
	for _, field := range []*string{&agent.ProviderSessionID, &agent.ProviderThreadID, &agent.ManagerID, &agent.Predecessor} {
		if s.mentionsGone(*field) {
			*field, *isEdited = "", true
		}
	}
	return slices.ContainsFunc([]string{agent.ID, agent.ToolID, agent.Name, agent.Folder}, s.mentionsGone)
}

// mentionsGone reports whether a text is a name that is gone, or has one in it as a word.
func (s *sifting) mentionsGone(text string) bool {
	// Shorter words than this could be anything.
	const shortestID = 16
	if s.isGoneOrBelow(text) {
		return true
	}
	if len(text) <= shortestID || s.isAlive[tombstone.HashName(tombstone.NameHashes, text)] {
		return false
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`,;()", r) }) {
		if word = strings.TrimRight(word, ".:"); word != text && (len(word) >= shortestID || record.IsAbsolute(word)) && s.isGoneOrBelow(word) {
			return true
		}
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if len(word) >= shortestID && s.isGone(tombstone.NameHashes, word) {
			return true
		}
	}
	return false
}

func (s *sifting) isGoneOrBelow(name string) bool {
	if s.isGone(tombstone.NameHashes, name) {
		return true
	}
	if !record.IsAbsolute(name) {
		return false
	}
	if ref := record.FileRef(name); s.isGone(tombstone.NameHashes, ref) {
		return true
	}
	for dir := name; dir != ""; dir = folderpath.Dir(dir) {
		if s.isAlive[tombstone.HashName(tombstone.NameHashes, dir)] || s.isAlive[tombstone.HashName(aboveHashes, dir)] {
			return false
		}
		if s.isGone(tombstone.NameHashes, dir) {
			return true
		}
	}
	return false
}
