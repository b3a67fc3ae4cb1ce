package curated

import (
	"bytes"
	"cmp"

	"astore/extract/internal/jscan"
	"astore/extract/internal/jsonl"
	"astore/extract/internal/source"
	"astore/extract/record"
)

func readBackupEvidence(sink *source.Sink) error {
	data, err := sink.ReadWhole(sink.Path)
	if err != nil {
		return err
	}
	document, lead := jsonl.Trim(data)
	if len(bytes.TrimSpace(document)) == 0 {
		return nil
	}
	var s jscan.Scanner
	s.Reset(document)
	line, counted := int32(1), 0
	s.Within("backupEvidence", func() {
		for name := range s.Fields() {
			at := lead + s.Offset()
			line, counted = line+int32(bytes.Count(data[counted:at], []byte("\n"))), at
			sink.MoveTo(source.RowPlace{Line: line})
			evidence := record.BackupEvidence{Name: record.Clean(string(name), record.MaxName)}
			scanEvidence(&s, &evidence)
			evidence.SourceLine = sink.Origin(record.NewKey("backup evidence").WithString(evidence.Name))
			if evidence.Session != "" || evidence.PresentAt != "" || evidence.AbsentAt != "" {
				sink.Records.BackupEvidence = append(sink.Records.BackupEvidence, evidence)
			} else if s.Err() == nil {
				sink.Problem(source.CodeBadRecord, "backup evidence needs a session's path, presentAtBst or absentAtBst")
			}
		}
	})
	return s.End()
}

func scanEvidence(s *jscan.Scanner, evidence *record.BackupEvidence) {
	var root, session, from, to string
	for key := range s.Fields() {
		switch string(key) {
		case "rootSession":
			root = s.Path()
		case "session":
			session = s.Path()
		case "sourceSession":
			from = s.Path()
		case "destinationSession":
			to = s.Path()
		case "presentAtBst":
			evidence.PresentAt = s.Name()
		case "absentAtBst":
			evidence.AbsentAt = s.Name()
		case "fileMtimeUtc":
			evidence.Modified = s.Time()
		}
	}
	evidence.Session = cmp.Or(root, session, from, to)
}
