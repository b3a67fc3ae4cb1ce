package openclaw

import (
	"database/sql"
	"fmt"
	"math"

	"github.com/klauspost/compress/zstd"

	"astore/extract/internal/jsonl"
	"astore/extract/internal/pi"
	"astore/extract/internal/source"
	"astore/extract/internal/sqlitefile"
	"astore/extract/record"
)

// pageRows is the number of events that are held in memory at a time.
const pageRows = 64

const coldTable = "session_transcript_cold_archives"

var errPacked = source.Fault{Code: source.CodeBadArchive, Message: "an event cannot be unpacked"}

type database struct {
	file    sqlitefile.File
	sink    *source.Sink
	decoder *zstd.Decoder

	windows       []window
	eventsQuery   string
	clientVersion string
	hasColdEvents bool
}

type event struct {
	number int64
	text   []byte
}

func readDatabase(sink *source.Sink) error {
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(jsonl.MaxRow))
	if err != nil {
		return err
	}
	defer decoder.Close()
	d := database{file: sqlitefile.File{Path: sink.Path}, sink: sink, decoder: decoder}
	defer d.file.Close()
	if err := d.file.Read(d.survey); err != nil {
		return err
	}
	if err := d.file.ReportUnreadTables(sink); err != nil {
		return err
	}
	if d.hasColdEvents {
		sink.UnreadUsage(coldTable, "archive_blob")
	}
	for _, w := range d.windows {
		session := w.session(d.clientVersion)
		if sink.SkipUnchanged(session.ProviderID, "", record.NewKey(fmt.Sprint(w))) {
			continue
		}
		sink.Session = session
		sink.ResumeArgs = w.resumeArgs()
		if err := d.readEvents(w.id); err != nil {
			return err
		}
		sink.EndSharedSession()
	}
	return nil
}

// survey finds the sessions, and what this version of the client keeps.
func (d *database) survey(db *sql.DB) error {
	columns, err := sqlitefile.Columns(db, "transcript_events")
	if err != nil || len(columns) == 0 {
		return err // A version that keeps its sessions in files has other things here.
	}
	packed := "NULL"
	if columns["event_zstd"] {
		packed = sqlitefile.BoundedBlob("event_zstd")
	}
	d.eventsQuery = fmt.Sprintf("SELECT seq, %s, %s FROM transcript_events WHERE session_id = ? AND seq > ? ORDER BY seq LIMIT %d",
		sqlitefile.BoundedBlob("event_json"), packed, pageRows)
	d.windows, err = listWindows(db)
	if err != nil {
		return err
	}
	d.clientVersion, err = largest(db, "schema_meta", "app_version")
	if err != nil {
		return err
	}
	coldSession, err := largest(db, coldTable, "session_id")
	d.hasColdEvents = coldSession != ""
	return err
}

// largest returns the largest text in a column, or "" if the column is empty or missing.
func largest(db *sql.DB, table, column string) (text string, err error) {
	columns, err := sqlitefile.Columns(db, table)
	if err != nil || !columns[column] {
		return "", err
	}
	err = db.QueryRow("SELECT coalesce(max(" + columns.Text(column) + "), '') FROM " + table).Scan(&text)
	return text, err
}

// readEvents parses a session page by page, because a step of reading may have to be repeated.
func (d *database) readEvents(id string) error {
	parser := pi.NewParser(d.sink, &dialect{sink: d.sink})
	after := int64(math.MinInt64)
	var count int32
	for {
		var page []event
		err := d.file.ReadSession(d.sink, id, func(db *sql.DB, faults *sqlitefile.Faults) (err error) {
			page, err = d.loadPage(db, id, after, faults)
			return err
		})
		if err != nil {
			return err
		}
		for _, e := range page {
			count++
			d.sink.ApplyRow(parser, count, e.text)
		}
		if len(page) < pageRows || page[len(page)-1].number <= after {
			return nil
		}
		after = page[len(page)-1].number
	}
}

func (d *database) loadPage(db *sql.DB, id string, after int64, faults *sqlitefile.Faults) (page []event, err error) {
	err = sqlitefile.EachRow(db, func(rows *sql.Rows) error {
		var e event
		var packed sql.RawBytes
		if err := rows.Scan(&e.number, &e.text, &packed); err != nil {
			return err
		}
		if e.text == nil {
			e.text = d.unpack(packed, faults)
		}
		page = append(page, e)
		return nil
	}, d.eventsQuery, id, after)
	return page, err
}

func (d *database) unpack(packed []byte, faults *sqlitefile.Faults) []byte {
	text, err := d.decoder.DecodeAll(packed, nil)
	if err != nil || len(text) == 0 {
		*faults = append(*faults, errPacked)
		return nil
	}
	return text
}
