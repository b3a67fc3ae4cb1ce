package transform

import (
	"cmp"

	"astore/extract/record"
	"astore/transform/ledger"
)

// placed is a place, and the times for which the same context leads to it.
type placed struct {
	no ledger.DimensionsNo
	ledger.Window
}

// places numbers the places that rows were written in.
type places struct {
	contexts []record.Context
	hosts    []string
	folders  *folders
	projects *projectFinder
	list     []ledger.Dimensions
	numbers  map[ledger.Dimensions]ledger.DimensionsNo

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
		numbers: map[ledger.Dimensions]ledger.DimensionsNo{},
	}
}

// credit places a row of a session. The folder is the one that the row was first written in.
func (p *places) credit(n *node, host uint16, id record.ContextID, time record.Time) ledger.Attribution {
	if n != p.session || host != p.host || id != p.context || !p.last.Contains(time) {
		context, valid := p.contexts[id], ledger.Always
		context.Cwd, context.Model = cmp.Or(context.Cwd, n.cwd), cmp.Or(context.Model, n.model)
		for m := n.move; m != nil; m = m.earlier {
			if time > m.until {
				valid.From = m.until + 1
				break
			}
			context.Cwd, valid.To = m.cwd, min(valid.To, m.until+1)
		}
		p.session, p.host, p.context, p.last = n, host, id, p.at(p.hosts[host], context, time)
		p.last.Window = p.last.Intersect(valid)
	}
	return ledger.Attribution{n.no, p.last.no, time}
}

func (p *places) at(host string, context record.Context, time record.Time) placed {
	folder := p.folders.spelling(context.Cwd)
	project, valid := p.projects.at(host, folder, time)
	place := ledger.Dimensions{Host: host, Folder: folder, Project: project, Branch: context.Branch, Model: context.Model}
	no, known := p.numbers[place]
	if !known {
		no = ledger.DimensionsNo(len(p.list))
		p.numbers[place], p.list = no, append(p.list, place)
	}
	return placed{no, valid}
}
