package ownership

import (
	"cmp"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/projects"
	"astore/transform/sessions"
)

// Attributor says where and with what a row was written, and numbers the distinct answers.
type Attributor struct {
	contexts []record.Context
	timeline *projects.Timeline
	list     []ledger.Dimensions
	numbers  map[ledger.Dimensions]ledger.DimensionsNo
	// inheritedModels replace the default model of some forks.
	inheritedModels map[*sessions.Node]string
	// last is the last answer of Attribute, which nearly always fits the next row too.
	last cachedAnswer
}

type cachedAnswer struct {
	node    *sessions.Node
	host    string
	context record.ContextID
	valid   ledger.Window
	no      ledger.DimensionsNo
}

// NewAttributor returns an attributor that has numbered nothing yet.
func NewAttributor(contexts []record.Context, timeline *projects.Timeline) *Attributor {
	return &Attributor{
		contexts:        contexts,
		timeline:        timeline,
		numbers:         map[ledger.Dimensions]ledger.DimensionsNo{},
		inheritedModels: map[*sessions.Node]string{},
	}
}

// Restore gives an earlier answer the number that it had. Numbers that are skipped stay unused.
func (a *Attributor) Restore(no ledger.DimensionsNo, dimensions ledger.Dimensions) {
	if missing := int(no) + 1 - len(a.list); missing > 0 {
		a.list = append(a.list, make([]ledger.Dimensions, missing)...)
	}
	a.list[no] = dimensions
	a.numbers[dimensions] = no
}

// Dimensions returns the answers so far, each at the index of its number.
func (a *Attributor) Dimensions() []ledger.Dimensions { return a.list }

// Attribute returns the attribution of a session's row. Its folder is the one that the row was first
// written in, even if the file has been moved since.
func (a *Attributor) Attribute(n *sessions.Node, host string, id record.ContextID, time record.Time) ledger.Attribution {
	last := &a.last
	if n != last.node || id != last.context || host != last.host || !last.valid.Contains(time) {
		no, valid := a.numberInSession(n, host, a.contexts[id], time)
		*last = cachedAnswer{node: n, host: host, context: id, valid: valid, no: no}
	}
	return ledger.Attribution{Session: n.No, Dimensions: last.no, Time: time}
}

// numberInSession is number for a context that may leave its folder and model to the session.
func (a *Attributor) numberInSession(
	n *sessions.Node, host string, context record.Context, time record.Time,
) (ledger.DimensionsNo, ledger.Window) {
	context.Model = cmp.Or(context.Model, a.defaultModel(n))
	cwd, cwdValid := originalCwd(n, cmp.Or(context.Cwd, n.Cwd), time)
	context.Cwd = cwd
	no, projectValid := a.number(host, context, time)
	return no, cwdValid.Intersect(projectValid)
}

// Number returns the number of the dimensions of a context that belongs to no row.
func (a *Attributor) Number(host string, context record.Context, time record.Time) ledger.DimensionsNo {
	no, _ := a.number(host, context, time)
	return no
}

// number also returns the times for which the same context has the same number.
func (a *Attributor) number(host string, context record.Context, time record.Time) (ledger.DimensionsNo, ledger.Window) {
	folder := a.timeline.Spelling(context.Cwd)
	project, valid := a.timeline.ProjectAt(host, folder, time)
	dimensions := ledger.Dimensions{
		Host:       host,
		Folder:     folder,
		Project:    project,
		Branch:     context.Branch,
		Model:      context.Model,
		Attributes: context.Attributes,
	}
	no, isKnown := a.numbers[dimensions]
	if !isKnown {
		no = ledger.DimensionsNo(len(a.list))
		a.numbers[dimensions] = no
		a.list = append(a.list, dimensions)
	}
	return no, valid
}

// originalCwd follows a session's moves back to the folder that it was in at a time. It also
// returns the times for which that answer holds.
func originalCwd(n *sessions.Node, cwd string, time record.Time) (string, ledger.Window) {
	valid := ledger.Always
	for move := n.Move; move != nil; move = move.Earlier {
		if time > move.Until {
			valid.From = move.Until + 1
			break
		}
		cwd = move.Cwd
		valid.To = min(valid.To, move.Until+1)
	}
	return cwd, valid
}

// defaultModel returns the model of the session's rows that name none.
func (a *Attributor) defaultModel(n *sessions.Node) string {
	if model, isInherited := a.inheritedModels[n]; isInherited {
		return model
	}
	return n.Model
}

func (a *Attributor) setDefaultModel(n *sessions.Node, model string) {
	a.inheritedModels[n] = model
	a.last = cachedAnswer{}
}
