package transform

import (
	"cmp"
	"math"

	"astore/extract/record"
)

// window is the times from one up to but not at another.
type window struct{ from, to record.Time }

var always = window{math.MinInt64, math.MaxInt64}

func (w window) has(time record.Time) bool { return time >= w.from && time < w.to }

func (w window) within(other window) window {
	return window{max(w.from, other.from), min(w.to, other.to)}
}

// placed is a place, and the times for which the same context leads to it.
type placed struct {
	no DimensionsNo
	window
}

// places numbers the places that rows were written in.
type places struct {
	contexts []record.Context
	hosts    []string
	folders  *folders
	projects *projects
	list     []Dimensions
	numbers  map[Dimensions]DimensionsNo

	// The last answer of credit, which nearly always fits the next row too.
	session *node
	host    uint16
	context record.ContextID
	last    placed
}

func newPlaces(d *derivation) *places {
	folders := newFolders(d.facts)
	return &places{
		contexts: d.facts.Contexts, hosts: d.hosts, folders: folders, projects: newProjects(d, folders),
		numbers: map[Dimensions]DimensionsNo{},
	}
}

// credit places a row of a session. The folder is the one that the row was first written in.
func (p *places) credit(n *node, host uint16, id record.ContextID, time record.Time) Attribution {
	if n != p.session || host != p.host || id != p.context || !p.last.has(time) {
		context, valid := p.contexts[id], always
		context.Cwd, context.Model = cmp.Or(context.Cwd, n.cwd), cmp.Or(context.Model, n.model)
		for m := n.move; m != nil; m = m.earlier {
			if time > m.until {
				valid.from = m.until + 1
				break
			}
			context.Cwd, valid.to = m.cwd, min(valid.to, m.until+1)
		}
		p.session, p.host, p.context, p.last = n, host, id, p.at(p.hosts[host], context, time)
		p.last.window = p.last.within(valid)
	}
	return Attribution{n.no, p.last.no, time}
}

func (p *places) at(host string, context record.Context, time record.Time) placed {
	folder := p.folders.spelling(context.Cwd)
	project, valid := p.projects.at(host, folder, time)
	place := Dimensions{Host: host, Folder: folder, Project: project, Branch: context.Branch, Model: context.Model}
	no, known := p.numbers[place]
	if !known {
		no = DimensionsNo(len(p.list))
		p.numbers[place], p.list = no, append(p.list, place)
	}
	return placed{no, valid}
}
