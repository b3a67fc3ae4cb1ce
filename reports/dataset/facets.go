package dataset

import (
	"cmp"

	"astore/reports/render"
	"astore/transform/folderpath"
	"astore/transform/totals"
)

// facetDimensions are what the pages can filter and group by, beside days.
var facetDimensions = [...]*totals.Dimension{
	totals.ByProject, totals.ByProvider, totals.ByModel, totals.ByPerson, totals.ByGroup, totals.ByHost,
	totals.BySkill, totals.ByAgentType, totals.ByAgent, totals.ByThread, totals.ByFolder,
}

// Facet is a dimension with its keys. Either each session or each place has one of them.
type Facet struct {
	// Name is the dimension's, as --where takes it, and Blank its word for the empty key.
	Name  string   `json:"name"`
	Blank string   `json:"blank"`
	Keys  []string `json:"keys"`
	// Labels has what people call each key, if that is not the key itself.
	Labels    []string `json:"labels,omitempty"`
	OfSession []int32  `json:"ofSession,omitempty"`
	OfPlace   []int32  `json:"ofPlace,omitempty"`
}

// place has the number of a key for each facet.
type place [len(facetDimensions)]int32

func (b *builder) addFacets() {
	placeOfDimensions := make([]place, len(b.catalog.Dimensions))
	for i, by := range facetDimensions {
		facet := &Facet{Name: by.Name, Blank: by.Blank, Keys: []string{}}
		var keys numbering[string]
		ofSessions, ofDimensions := totals.Keys(b.catalog, b.query, by)
		for _, key := range ofSessions {
			no, _ := keys.number(key)
			facet.OfSession = append(facet.OfSession, no)
		}
		for dimensions, key := range ofDimensions {
			placeOfDimensions[dimensions][i], _ = keys.number(key)
		}
		for _, key := range keys.values {
			facet.Keys = append(facet.Keys, render.TerminalText(key))
		}
		facet.Labels = b.labels(by, keys.values)
		b.Facets = append(b.Facets, facet)
	}

	var places numbering[place]
	for _, keys := range placeOfDimensions {
		no, _ := places.number(keys)
		b.places = append(b.places, no)
	}
	for i, facet := range b.Facets {
		if facet.OfSession != nil {
			continue
		}
		for _, keys := range places.values {
			facet.OfPlace = append(facet.OfPlace, keys[i])
		}
	}
}

func (b *builder) labels(by *totals.Dimension, keys []string) []string {
	var names map[string]string
	switch by {
	case totals.ByProject:
		names = b.projectNames()
	case totals.ByAgent:
		names = map[string]string{}
		for i := range b.catalog.Agents {
			names[b.catalog.Agents[i].ID] = b.catalog.Agents[i].Label()
		}
	default:
		return nil
	}
	labels := make([]string, len(keys))
	for i, key := range keys {
		labels[i] = Label(cmp.Or(names[key], key))
	}
	return labels
}

// projectNames tells projects of one name apart by their parent folders.
func (b *builder) projectNames() map[string]string {
	uses := map[string]int{}
	for _, project := range b.catalog.Projects {
		uses[project.Name]++
	}
	names := make(map[string]string, len(b.catalog.Projects))
	for _, project := range b.catalog.Projects {
		names[project.Key] = project.Name
		if uses[project.Name] > 1 {
			names[project.Key] += " (" + cmp.Or(folderpath.Dir(project.Key), project.Key) + ")"
		}
	}
	return names
}

// Label returns people's text as one line that is too short to fill a page.
func Label(text string) string {
	const maxRunes = 300
	return render.Shorten(render.TerminalText(text), maxRunes)
}
