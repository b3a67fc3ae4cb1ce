package load

import "astore/extract/record"

// ReadEvents gives every row of every file, with its type.
func (s *Store) ReadEvents() ([]record.Event, error) {
	var rows struct {
		Events []record.Event `table:"internal.events,large"`
	}
	err := readTables(s.conn, &rows, nil)
	return rows.Events, err
}
