package compat

import (
	"cmp"
	"database/sql"
	"fmt"
	"reflect"
	"slices"

	"astore/load/internal/duck"
)

// eventRow has those columns of the view compat.events that are not always NULL.
type eventRow struct {
	ID            string `db:"id"`
	SessionID     string `db:"session_id"`
	ObservationID string `db:"observation_id"`
	SourceID      string `db:"source_id"`
	Provider      string `db:"provider"`
	EventType     string `db:"event_type"`
	Timestamp     string `db:"timestamp"`
	Ordinal       int32  `db:"ordinal"`
	RowNumber     int32  `db:"row_number"`
	Role          string `db:"role"`
	ByteOffset    int64  `db:"byte_offset"`
	ByteCount     int32  `db:"byte_count"`
	Metadata      string `db:"metadata_json"`
}

// copyEvents fills the table events a page at a time, so that memory does not follow their number.
func copyEvents(database *sql.DB, conn *duck.Conn) error {
	const pageRows = 1 << 15
	columns := duck.Columns(reflect.TypeFor[eventRow]())
	insert, err := database.Prepare("INSERT INTO events (" + columns + ") " +
		"VALUES (?, ?, ?, ?, ?, ?, nullif(?, ''), ?, ?, nullif(?, ''), ?, ?, ?)")
	if err != nil {
		return err
	}
	defer insert.Close()
	lastPosition, err := conn.Count("SELECT max(rowid) FROM internal.events")
	if err != nil {
		return err
	}

	var page []eventRow
	for start := int64(0); start <= lastPosition; start += pageRows {
		page = page[:0]
		query := fmt.Sprintf("SELECT %s FROM internal.compat_events WHERE position >= %d AND position < %d",
			columns, start, start+pageRows)
		if err := conn.Select(&page, query); err != nil {
			return err
		}
		if err := insertEvents(insert, page); err != nil {
			return err
		}
	}
	return nil
}

func insertEvents(insert *sql.Stmt, page []eventRow) error {
	// SQLite fills the index of ids faster in their order.
	slices.SortFunc(page, func(a, b eventRow) int { return cmp.Compare(a.ID, b.ID) })
	page = slices.CompactFunc(page, func(a, b eventRow) bool { return a.ID == b.ID })
	for i := range page {
		e := &page[i]
		_, err := insert.Exec(e.ID, e.SessionID, e.ObservationID, e.SourceID, e.Provider, e.EventType, e.Timestamp,
			e.Ordinal, e.RowNumber, e.Role, e.ByteOffset, e.ByteCount, e.Metadata)
		if err != nil {
			return err
		}
	}
	return nil
}
