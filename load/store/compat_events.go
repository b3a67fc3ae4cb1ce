package store

import (
	"fmt"
	"reflect"

	"astore/load/internal/duck"
)

// EachCompatEvents passes on the rows of the view compat.events, a page at a time.
func EachCompatEvents[Row any](s *Store, use func(page []Row) error) error {
	const wideRows = 1 << 15
	last, err := s.conn.Count("SELECT max(rowid) FROM internal.events")
	var page []Row
	for first := int64(0); first <= last && err == nil; first += wideRows {
		page = page[:0]
		err = s.conn.Select(&page, fmt.Sprintf("SELECT %s FROM internal.compat_events WHERE position >= %d AND position < %d",
			duck.Columns(reflect.TypeFor[Row]()), first, first+wideRows))
		if err == nil {
			err = use(page)
		}
	}
	return err
}
