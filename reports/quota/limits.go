package quota

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"astore/extract/record"
	"astore/load/encode"
	"astore/reports/render"
	"astore/transform/ledger"
	"astore/transform/limits"
	"astore/transform/totals"
)

// Limits answers how full each quota is, who filled it, and when a limit last stopped the work.
type Limits struct {
	Limits []Window `json:"limits"`
	// WithoutReadings are the providers that have sessions, but recorded no reading.
	WithoutReadings []string `json:"providersWithoutReadings"`
	// Lockouts are oldest first. OmittedRows counts the earlier ones that a limit left out.
	Lockouts    []Lockout `json:"lockouts"`
	OmittedRows int       `json:"omittedRows"`
	// Hits and LockedOutSeconds are of all lockouts, also the omitted ones.
	Hits             int     `json:"hits"`
	LockedOutSeconds float64 `json:"lockedOutSeconds"`

	clock clock
}

// Window is a quota window as its newest reading has it.
type Window struct {
	Provider      string          `json:"provider"`
	LimitID       encode.Nullable `json:"limitId"`
	WindowMinutes int32           `json:"windowMinutes"`
	UsedPercent   float64         `json:"usedPercent"`
	ResetsAt      record.Time     `json:"resetsAt"`
	ReadAt        record.Time     `json:"readAt"`
	Expired       bool            `json:"expired"`
	// Pace is the used share less the elapsed one, in percentage points.
	Pace      *float64    `json:"pace"`
	RunsOutAt record.Time `json:"runsOutAt"`
	// These three add up to UsedPercent.
	Projects              []ProjectUse `json:"projects"`
	ElsewherePercent      float64      `json:"elsewherePercent"`
	BeforeReadingsPercent float64      `json:"beforeReadingsPercent"`
}

// ProjectUse is the part of a window that one project used.
type ProjectUse struct {
	Key         encode.Nullable `json:"key"`
	Name        string          `json:"name"`
	UsedPercent float64         `json:"usedPercent"`
}

// NewLimits returns the windows as they are now, and the lockouts in the query's range of time.
func NewLimits(source ledger.Source, query totals.Query, now record.Time) *Limits {
	report := &Limits{Limits: []Window{}, Lockouts: []Lockout{}, clock: clock{now: now, zone: cmp.Or(query.Zone, time.UTC)}}
	names := newProjectNames(source.Catalog())
	for _, window := range limits.Windows(source, query) {
		report.Limits = append(report.Limits, newWindow(window, names, now))
	}
	report.WithoutReadings = report.providersWithoutReadings(source.Catalog(), query)

	lockouts := limits.Lockouts(source, query, now)
	for _, lockout := range lockouts {
		report.Lockouts = append(report.Lockouts, newLockout(lockout, names, now))
		report.Hits += lockout.Hits
	}
	report.LockedOutSeconds = render.Seconds(limits.LockedOut(lockouts))
	return report
}

func newWindow(window *limits.Window, names projectNames, now record.Time) Window {
	projects := []ProjectUse{}
	for _, part := range window.UsedBy {
		use := ProjectUse{Key: encode.Nullable(part.Project), Name: names.of(part.Project), UsedPercent: round(part.Points)}
		projects = append(projects, use)
	}
	return Window{
		Provider:              window.Provider,
		LimitID:               encode.Nullable(window.LimitID),
		WindowMinutes:         window.Minutes,
		UsedPercent:           window.UsedPercent,
		ResetsAt:              window.ResetsAt,
		ReadAt:                window.ReadAt,
		Expired:               window.IsExpired(now),
		Pace:                  optional(window.Pace(now)),
		RunsOutAt:             window.RunsOutAt(now),
		Projects:              projects,
		ElsewherePercent:      round(window.Elsewhere),
		BeforeReadingsPercent: window.BeforeReadings,
	}
}

func (l *Limits) providersWithoutReadings(catalog *ledger.Catalog, query totals.Query) []string {
	providers := append([]string{}, query.Providers...)
	if len(providers) == 0 {
		for i := range catalog.Sessions {
			providers = append(providers, catalog.Sessions[i].Provider)
		}
	}
	slices.Sort(providers)
	return slices.DeleteFunc(slices.Compact(providers), func(provider string) bool {
		return slices.ContainsFunc(l.Limits, func(w Window) bool { return w.Provider == provider })
	})
}

// Limit keeps the newest lockouts. 0 keeps all.
func (l *Limits) Limit(limit int) { l.Lockouts, l.OmittedRows = lastRows(l.Lockouts, limit) }

// Table lists the windows. Those who used each, and the lockouts, follow.
func (l *Limits) Table() render.Table {
	table := render.NewTable(l.Limits,
		render.TextColumn("quota", "", Window.Name),
		render.TextColumn("", "provider", func(w Window) string { return w.Provider }),
		render.TextColumn("", "limitId", func(w Window) encode.Nullable { return w.LimitID }),
		render.CountColumn("", "windowMinutes", func(w Window) int32 { return w.WindowMinutes }),
		render.NumberColumn("used", "", Window.usedCell),
		render.JSONColumn("usedPercent", func(w Window) float64 { return w.UsedPercent }),
		render.TextColumn("pace", "", Window.PaceWords),
		render.JSONColumn("pace", func(w Window) *float64 { return w.Pace }),
		render.CellColumn("resets", "resetsAt", l.resetCell),
		render.CellColumn("read", "readAt", func(w Window) render.Cell {
			return render.Cell{Text: l.clock.relative(min(w.ReadAt, l.clock.now)), Exact: w.ReadAt.String()}
		}),
		render.JSONColumn("expired", func(w Window) bool { return w.Expired }),
	)
	for _, window := range l.Limits {
		if !window.Expired && window.UsedPercent > 0 {
			table.More = append(table.More, window.usersTable())
		}
	}
	table.More = append(table.More, l.lockoutsTable())
	return table.WithNotes(l.notes()...)
}

// Name returns words such as "codex, 5 hours". A limit's id is named unless it only repeats the provider.
func (w Window) Name() string {
	limit := cmp.Or(string(w.LimitID), w.Provider)
	if !strings.HasPrefix(limit, w.Provider) {
		limit = w.Provider + " " + limit
	}
	return limit + ", " + windowName(w.WindowMinutes)
}

func (w Window) usedCell() render.Cell {
	if w.Expired {
		return render.TextCell("was " + render.Percent(w.UsedPercent))
	}
	return render.TextCell(render.Percent(w.UsedPercent))
}

// PaceWords returns words such as "12% over".
func (w Window) PaceWords() string {
	switch {
	case w.Expired:
		return "expired"
	case w.UsedPercent >= 100:
		return "used up"
	case w.Pace == nil:
		return render.Unknown
	case math.Round(*w.Pace) > 0:
		return fmt.Sprintf("%.0f%% over", *w.Pace)
	case math.Round(*w.Pace) < 0:
		return fmt.Sprintf("%.0f%% to spare", -*w.Pace)
	}
	return "even"
}

func (l *Limits) resetCell(w Window) render.Cell {
	switch {
	case w.ResetsAt == 0:
		return render.UnknownCell()
	case w.Expired:
		return render.Cell{Text: l.clock.relative(w.ResetsAt), Exact: w.ResetsAt.String()}
	}
	return render.Cell{
		Text:  l.clock.short(w.ResetsAt) + ", " + l.clock.relative(w.ResetsAt),
		Short: l.clock.relative(w.ResetsAt),
		Exact: w.ResetsAt.String(),
	}
}

func (w Window) usersTable() render.Table {
	users := slices.Clone(w.Projects)
	if w.ElsewherePercent > 0 {
		users = append(users, ProjectUse{Name: "(elsewhere)", UsedPercent: w.ElsewherePercent})
	}
	if w.BeforeReadingsPercent > 0 {
		users = append(users, ProjectUse{Name: "(before the first reading)", UsedPercent: w.BeforeReadingsPercent})
	}
	table := render.NewTable(users,
		render.TextColumn("project", "", func(p ProjectUse) string { return p.Name }),
		render.NumberColumn("used", "", func(p ProjectUse) render.Cell { return render.TextCell(render.Percent(p.UsedPercent)) }),
		render.BarColumn("used", func(p ProjectUse) float64 { return p.UsedPercent }),
	)
	return table.WithTitle("What used " + w.Name())
}

func (l *Limits) notes() []string {
	var notes []string
	for _, window := range l.Limits {
		if window.RunsOutAt != 0 {
			notes = append(notes, "At this pace "+window.Name()+", runs out at "+l.clock.short(window.RunsOutAt)+
				", "+l.clock.relative(window.RunsOutAt)+".")
		}
	}
	if slices.ContainsFunc(l.Limits, func(w Window) bool { return w.Pace != nil }) {
		notes = append(notes, "Pace is the share used, less the share of the window's time that has passed.")
	}
	if slices.ContainsFunc(l.Limits, func(w Window) bool { return !w.Expired && w.ElsewherePercent > 0 }) {
		notes = append(notes, "Use elsewhere is a rise without any response here: the web, or another machine.")
	}
	switch {
	case len(l.WithoutReadings) > 0:
		notes = append(notes, "No quota readings were recorded by "+render.JoinWords(l.WithoutReadings, "or")+".",
			"`astore blocks --active` shows what went into the current five hours.")
	case len(l.Limits) == 0:
		notes = append(notes, "No quota readings were recorded.")
	}
	return notes
}
