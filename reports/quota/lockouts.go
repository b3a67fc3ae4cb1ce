package quota

import (
	"astore/extract/record"
	"astore/reports/render"
	"astore/transform/limits"
)

// Lockout is a time in which a limit refused a provider's requests.
type Lockout struct {
	Provider string `json:"provider"`
	// Limit is the client's word for it. WindowMinutes is 0 if the client named no window.
	Limit         string      `json:"limit"`
	WindowMinutes int32       `json:"windowMinutes"`
	Start         record.Time `json:"start"`
	ResetsAt      record.Time `json:"resetsAt"`
	// Seconds is null without a recorded reset.
	Seconds *float64 `json:"seconds"`
	// Ongoing means that it is not over, so that Seconds is the time so far.
	Ongoing bool `json:"ongoing"`
	Hits    int  `json:"hits"`
	// UsedUpBy is the work from the window's start to the first hit, and Projects are its parts.
	UsedUpBy Spent          `json:"usedUpBy"`
	Projects []ProjectSpent `json:"projects"`
}

func newLockout(lockout *limits.Lockout, names projectNames, now record.Time) Lockout {
	return Lockout{
		Provider:      lockout.Provider,
		Limit:         lockout.Name,
		WindowMinutes: lockout.WindowMinutes,
		Start:         lockout.Start,
		ResetsAt:      lockout.ResetsAt,
		Seconds:       optional(render.Seconds(lockout.Length()), lockout.End != 0),
		Ongoing:       lockout.End == now && now < lockout.ResetsAt,
		Hits:          lockout.Hits,
		UsedUpBy:      newSpent(lockout.UsedUpBy.Spent),
		Projects:      names.parts(&lockout.UsedUpBy),
	}
}

func (l *Limits) lockoutsTable() render.Table {
	if len(l.Lockouts) == 0 {
		return render.Table{}.WithNotes("No limit hits were recorded.")
	}
	columns := []render.Column[Lockout]{
		render.CellColumn("hit", "", func(r Lockout) render.Cell { return l.clock.minuteCell(r.Start) }).NoWrap(),
		render.TextColumn("limit", "", Lockout.name).NoWrap(),
		render.NumberColumn("lasted", "", Lockout.lengthCell),
		render.NumberColumn("spent", "", Lockout.costCell).Droppable(1),
	}
	projects := projectColumns("used up by", func(r Lockout) []ProjectSpent { return r.Projects })
	table := render.NewTable(l.Lockouts, append(columns, projects...)...)
	title := render.Plural(len(l.Lockouts)+l.OmittedRows, "lockout")
	if l.LockedOutSeconds > 0 {
		title += ", " + render.SecondsCell(l.LockedOutSeconds).Text + " in all"
	}
	for _, lockout := range l.Lockouts {
		if lockout.Ongoing {
			table = table.WithNotes(lockout.Provider + " is locked out until " + l.clock.short(lockout.ResetsAt) +
				", " + l.clock.relative(lockout.ResetsAt) + ".")
		}
	}
	return table.WithTitle(title).WithNotes(omittedNotes(l.OmittedRows)...)
}

func (r Lockout) name() string {
	if r.WindowMinutes == 0 {
		return r.Provider
	}
	return r.Provider + ", " + windowName(r.WindowMinutes)
}

func (r Lockout) lengthCell() render.Cell {
	if r.Seconds == nil {
		return render.UnknownCell()
	}
	return render.SecondsCell(*r.Seconds)
}

func (r Lockout) costCell() render.Cell {
	if r.UsedUpBy.Responses == 0 {
		return render.Cell{}
	}
	return r.UsedUpBy.spending().CostCell()
}
