package rates

import (
	"fmt"
	"slices"
	"time"

	"astore/reports/render"
	"astore/transform/pricing"
)

// Update is what `prices --update` changed.
type Update struct {
	Source string `json:"source"`
	// From is the day from which the changed rates apply.
	From    string   `json:"from"`
	Changed []Change `json:"changed"`
	// Added are the models that had no price.
	Added []string `json:"added"`
}

// Change has a model's ordinary rates. They are equal if only a tier, a fee or a long context changed.
type Change struct {
	Model string             `json:"model"`
	Old   pricing.TokenRates `json:"old"`
	New   pricing.TokenRates `json:"new"`
}

// NewUpdate describes the changes that were made to a table today.
func NewUpdate(source string, changes []pricing.Change, now time.Time) *Update {
	update := &Update{Source: source, From: now.Format(time.DateOnly), Changed: []Change{}, Added: []string{}}
	for _, change := range changes {
		if change.Old == nil {
			update.Added = append(update.Added, change.Model)
			continue
		}
		update.Changed = append(update.Changed, Change{
			Model: change.Model,
			Old:   change.Old.Steps[0].TokenRates,
			New:   change.New.Steps[0].TokenRates,
		})
	}
	return update
}

func (u *Update) Table() render.Table {
	columns := []render.Column[Change]{render.TextColumn("model", "model", func(c Change) string { return c.Model }).NoWrap()}
	for _, kind := range tokenKinds {
		cell := func(c Change) render.Cell { return changeCell(kind.rate(c.Old), kind.rate(c.New)) }
		columns = append(columns, render.NumberColumn(kind.title, kind.key, cell).Droppable(kind.dropOrder))
	}
	shown := slices.DeleteFunc(slices.Clone(u.Changed), func(c Change) bool { return c.Old == c.New })
	table := render.NewTable(shown, columns...)
	table.CSV = new(render.NewTable(u.Changed, columns...))
	if len(u.Changed)+len(u.Added) == 0 {
		return table.WithNotes("No price differs from those of " + u.Source + ".")
	}
	if len(u.Changed) > 0 {
		table = table.WithNotes(fmt.Sprintf("Changed %s from %s on; earlier responses keep their cost.",
			render.Plural(len(u.Changed), "price"), u.From))
	}
	if hidden := len(u.Changed) - len(shown); hidden > 0 {
		table = table.WithNotes(fmt.Sprintf("Not shown: %d in only a tier, a fee or a long context.", hidden))
	}
	if len(u.Added) > 0 {
		table = table.WithNotes(fmt.Sprintf("Added %s: %s.",
			render.Plural(len(u.Added), "model"), render.JoinWords(u.Added, "and")))
	}
	return table
}

func changeCell(old, current float64) render.Cell {
	cell := rateCell(current)
	if old != current {
		cell.Text = rateCell(old).Text + " to " + cell.Text
	}
	return cell
}
