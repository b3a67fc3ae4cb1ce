package render

// Details describes one thing as a list of names and values. The zero value is an empty list.
type Details struct{ entries []detail }

type detail struct {
	name  string
	value Cell
}

// Add appends a name and its value, unless the value is empty.
func (d *Details) Add(name, value string) { d.AddCell(name, TextCell(value)) }

// AddCell is Add for a value that has an exact form.
func (d *Details) AddCell(name string, value Cell) {
	if value.Text != "" {
		d.entries = append(d.entries, detail{name: name, value: value})
	}
}

// Table returns the list as a table of two columns, whose values a terminal never cuts.
func (d *Details) Table() Table {
	table := NewTable(d.entries,
		TextColumn("fact", "fact", func(entry detail) string { return entry.name }),
		CellColumn("value", "value", func(entry detail) Cell { return entry.value }),
	)
	table.isDetails = true
	return table
}
