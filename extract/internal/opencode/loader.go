package opencode

import (
	"bytes"
	"database/sql"
	"fmt"
	"slices"

	"astore/extract/internal/jscan"
	"astore/extract/internal/jsonl"
	"astore/extract/internal/source"
	"astore/extract/internal/sqlitefile"
	"astore/extract/record"
)

// A message of version 1 exists twice after the upgrade, and the new form has lost some of what its
// key is made of: a prompt's model, and the total that tells whether output includes reasoning. So
// the old form is read wherever there is one. That holds in a version 2 fork too, whose copies have
// new ids, and are matched with their originals by the time of creation.

var (
	boundedData = sqlitefile.BoundedBlob("data")

	messagesQuery   = "SELECT id, '', " + boundedData + " FROM message WHERE session_id = ?"
	messagesQueryV2 = "SELECT id, type, " + boundedData + " FROM session_message WHERE session_id = ?"
	// Parts that hold only text or files never leave SQLite, as long as their type comes first.
	partsQuery = fmt.Sprintf(`
		SELECT message_id, '', %s FROM part
		WHERE session_id = ? AND (octet_length(data) > %d OR
			substr(data, 1, 14) NOT IN ('{"type":"reaso', '{"type":"patch', '{"type":"file"'))`,
		boundedData, jsonl.MaxRow)
)

var errNoData = source.Fault{Code: source.CodeTooLarge, Message: "a row has no data, or more than 256 MiB"}

// loader gathers the messages of one session, and what was wrong with its rows.
type loader struct {
	db     *sql.DB
	schema schema

	messages []*message
	faults   []source.Fault
	// others are the rows of types that are not known to have usage.
	others []dataRow
}

// dataRow is a row of a table of messages or parts. Only version 2 has a column for the kind.
type dataRow struct {
	messageID, kind string
	text            []byte
}

// load reads a session. ancestor is the first session in its chain of version 2 forks, or its own id.
func (l *loader) load(s *session, ancestor string) error {
	if err := l.loadV1(ancestor); err != nil {
		return err
	}
	// Late releases of version 1 can repeat messages in the new table.
	if !l.schema.has(messageTableV2) || !s.isV2 && len(l.messages) > 0 {
		return nil
	}
	newForms, err := l.loadV2(s.id)
	if ancestor != s.id {
		l.keepCopied(newForms, s.created)
	}
	l.addMissing(newForms)
	return err
}

func (l *loader) loadV1(sessionID string) error {
	if !l.schema.has(messageTable) {
		return nil
	}
	byID := map[string]*message{}
	err := l.eachRow(messagesQuery, sessionID, func(row dataRow) {
		m := &message{id: row.messageID}
		if l.isValid(m.scanText(row.text)) {
			byID[m.id] = m
			l.messages = append(l.messages, m)
		}
	})
	if err != nil || len(byID) == 0 {
		return err
	}
	return l.eachRow(partsQuery, sessionID, func(row dataRow) {
		var p part
		var scanner jscan.Scanner
		scanner.Reset(row.text)
		p.scan(&scanner)
		if l.isValid(&scanner) && byID[row.messageID] != nil {
			byID[row.messageID].add(&p)
		}
	})
}

func (l *loader) loadV2(sessionID string) ([]*message, error) {
	var messages []*message
	err := l.eachRow(messagesQueryV2, sessionID, func(row dataRow) {
		m := &message{id: row.messageID, isV2: true}
		switch row.kind {
		case "user", "assistant":
			m.role = row.kind
		case "compaction", "system":
			m.kind = row.kind
		default:
			m.kind = record.Label(row.kind)
			row.text = bytes.Clone(row.text)
			l.others = append(l.others, row)
		}
		if l.isValid(m.scanText(row.text)) {
			messages = append(messages, m)
		}
	})
	return messages, err
}

// keepCopied drops the ancestor's messages from after the last row that the fork copied.
func (l *loader) keepCopied(fork []*message, forked record.Time) {
	var lastCopy record.Time
	for _, m := range fork {
		if m.created < forked {
			lastCopy = max(lastCopy, m.created)
		}
	}
	l.messages = slices.DeleteFunc(l.messages, func(m *message) bool { return m.created > lastCopy })
}

// addMissing adds the messages that have no old form.
func (l *loader) addMissing(newForms []*message) {
	oldIDs := map[string]bool{}
	oldTimes := map[record.Time]bool{}
	for _, m := range l.messages {
		oldIDs[m.id] = true
		oldTimes[m.created] = m.created != 0
	}
	for _, m := range newForms {
		if !oldIDs[m.id] && !oldTimes[m.created] {
			l.messages = append(l.messages, m)
		}
	}
}

// eachRow calls read on each row that has data. The text is valid only meanwhile.
func (l *loader) eachRow(query, sessionID string, read func(dataRow)) error {
	return sqlitefile.EachRow(l.db, func(rows *sql.Rows) error {
		var id, kind, data sql.RawBytes
		if err := rows.Scan(&id, &kind, &data); err != nil {
			return err
		}
		text, _ := jsonl.Trim(data)
		switch {
		case data == nil:
			l.faults = append(l.faults, errNoData)
		case len(text) > 0:
			read(dataRow{messageID: string(id), kind: string(kind), text: text})
		}
		return nil
	}, query, sessionID)
}

func (l *loader) isValid(scanner *jscan.Scanner) bool {
	if err := scanner.End(); err != nil {
		l.faults = append(l.faults, source.FaultOf(err))
		return false
	}
	l.faults = append(l.faults, source.AnomalyFaults(scanner)...)
	return true
}
