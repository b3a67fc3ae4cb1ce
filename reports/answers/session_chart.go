package answers

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"time"

	"astore/extract/record"
	"astore/reports/render"
)

// A chart has so many responses at even steps, and so many of those that stand out.
const (
	chartSteps   = 8
	chartMisses  = 5
	chartDearest = 3
)

// chartRow is a response, a compaction or some commits.
type chartRow struct {
	time record.Time
	// number is the response's, from 1, and 0 for anything else.
	number   int
	response Response
	events   []string
	hashes   []string
}

// table draws the context as a bar for each of some responses, with the compactions and commits between them.
func (h *History) table(zone *time.Location) render.Table {
	rows := h.chartRows()
	// Only a session of several days needs the dates.
	layout := "15:04"
	if len(rows) > 0 && rows[0].time.In(zone).Format(time.DateOnly) != rows[len(rows)-1].time.In(zone).Format(time.DateOnly) {
		layout = "Jan 2 15:04"
	}
	ofResponse := func(title string, cell func(chartRow) render.Cell) render.Column[chartRow] {
		return render.NumberColumn(title, "", func(r chartRow) render.Cell {
			if r.number == 0 {
				return render.Cell{}
			}
			return cell(r)
		})
	}
	table := render.NewTable(rows,
		ofResponse("#", func(r chartRow) render.Cell { return render.CountCell(r.number) }),
		render.TextColumn("time", "", func(r chartRow) string { return render.TimeCell(r.time, zone, layout).Text }).NoWrap(),
		render.TextColumn("event", "", chartRow.describe),
		ofResponse("cost", func(r chartRow) render.Cell { return r.response.costCell() }),
		ofResponse("context", func(r chartRow) render.Cell { return render.TextCell(render.ShortCount(r.response.Context)) }),
		render.BarColumn("context", func(r chartRow) float64 { return float64(r.response.Context) }),
	)
	shown := len(slices.DeleteFunc(rows, func(r chartRow) bool { return r.number == 0 }))
	if shown < len(h.Responses) {
		table = table.WithNotes("These are " + render.Count(shown) + " of " + render.Plural(len(h.Responses), "response") +
			"; --json has all.")
	}
	return table
}

func (h *History) chartRows() []chartRow {
	var rows []chartRow
	// Rows of the same time keep this order: a response that is dated with a compaction wrote its summary.
	isShown, events := h.pickResponses()
	for i, response := range h.Responses {
		if isShown[i] {
			rows = append(rows, chartRow{time: response.Time, number: i + 1, response: response, events: events[i]})
		}
	}
	for _, compaction := range h.Compactions {
		rows = append(rows, chartRow{time: compaction.Time, events: []string{compaction.describe()}})
	}
	for _, commit := range h.Commits {
		const shortHash = 7
		rows = append(rows, chartRow{time: commit.Time, hashes: []string{commit.Hash[:min(len(commit.Hash), shortHash)]}})
	}
	slices.SortStableFunc(rows, func(a, b chartRow) int { return cmp.Compare(a.time, b.time) })

	// Commits that follow each other share a row.
	var joined []chartRow
	for _, row := range rows {
		if last := len(joined) - 1; last >= 0 && row.hashes != nil && joined[last].hashes != nil {
			joined[last].hashes = append(joined[last].hashes, row.hashes...)
		} else {
			joined = append(joined, row)
		}
	}
	return joined
}

// pickResponses returns the responses that a chart shows, by index, and what there is to say of them.
func (h *History) pickResponses() (isShown map[int]bool, events map[int][]string) {
	isShown = map[int]bool{}
	events = map[int][]string{}
	for step := range chartSteps {
		isShown[step*(len(h.Responses)-1)/(chartSteps-1)] = true
	}
	for _, i := range h.topResponses(1, func(t Response) float64 { return float64(t.Context) }) {
		isShown[i] = true
	}
	for _, compaction := range h.Compactions {
		next := sort.Search(len(h.Responses), func(i int) bool { return h.Responses[i].Time > compaction.Time })
		isShown[next-1] = true
		isShown[next] = true
	}
	// Among a few responses, none stands out for its cost.
	if len(h.Responses) > chartSteps {
		for rank, i := range h.topResponses(chartDearest, func(t Response) float64 { return orZero(t.Cost) }) {
			isShown[i] = true
			events[i] = append(events[i], [chartDearest]string{"dearest", "2nd dearest", "3rd dearest"}[rank])
		}
	}
	for _, i := range h.topResponses(chartMisses, func(t Response) float64 { return float64(t.CacheMissTokens) }) {
		isShown[i] = true
	}
	for i, response := range h.Responses {
		if isShown[i] && response.CacheMissCause != "" {
			events[i] = append(events[i], "miss: "+DescribeMissCause(string(response.CacheMissCause)))
		}
	}
	return isShown, events
}

// topResponses returns the indexes of the responses with the highest values above zero, the highest first.
func (h *History) topResponses(count int, value func(Response) float64) []int {
	var indexes []int
	for i, response := range h.Responses {
		if value(response) > 0 {
			indexes = append(indexes, i)
		}
	}
	slices.SortStableFunc(indexes, func(a, b int) int { return cmp.Compare(value(h.Responses[b]), value(h.Responses[a])) })
	return indexes[:min(len(indexes), count)]
}

func (r chartRow) describe() string {
	if r.hashes != nil {
		return "committed " + render.JoinWords(r.hashes, "and")
	}
	return strings.Join(r.events, "; ")
}

func (t Response) costCell() render.Cell {
	if t.Cost == nil {
		return render.Cell{Text: "unpriced"}
	}
	return render.DollarsCell(*t.Cost)
}

// describe returns words such as "compacted (auto) 170K to 12.0K".
func (c Compaction) describe() string {
	text := "compacted"
	if c.Trigger != "" {
		text += " (" + string(c.Trigger) + ")"
	}
	switch {
	case c.TokensBefore != nil && c.TokensAfter != nil:
		text += " " + render.ShortCount(*c.TokensBefore)
	case c.TokensBefore != nil:
		text += " from " + render.ShortCount(*c.TokensBefore)
	}
	if c.TokensAfter != nil {
		text += " to " + render.ShortCount(*c.TokensAfter)
	}
	return text
}

// describePeak returns the largest context, with the window that it was sent to if that is known.
func (h *History) describePeak() string {
	peaks := h.topResponses(1, func(t Response) float64 { return float64(t.Context) })
	if len(peaks) == 0 {
		return ""
	}
	peak := h.Responses[peaks[0]]
	text := "up to " + render.Plural(peak.Context, "token")
	if peak.ContextWindow != nil {
		share := render.Percent(100 * float64(peak.Context) / float64(*peak.ContextWindow))
		text += ", " + share + " of a window of " + render.Count(*peak.ContextWindow)
	}
	return text
}
