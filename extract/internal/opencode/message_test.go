package opencode

import (
	"testing"

	"astore/extract/internal/jscan"
)

// FuzzRows covers the JSON inside the database, which fuzzing the file's bytes seldom reaches.
func FuzzRows(f *testing.F) {
	f.Add([]byte(`{"role":"assistant","time":{"created":1772442000000},"tokens":{"total":9,"input":1,"output":2,"reasoning":3,"cache":{"read":3}}}`))
	f.Add([]byte(`{"type":"tool","tool":"bash","callID":7,"state":{"status":"completed","metadata":{"exit":"1"}}}`))
	f.Add([]byte(`{"model":{"id":"m"},"content":[{"type":"tool","name":"execute","state":{"metadata":{"toolCalls":[{"tool":"a.b"}]}}}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		var m message
		var p part
		var scanner jscan.Scanner
		scanner.Reset(text)
		p.scan(&scanner)
		if (m.scanText(text).End() == nil) != (scanner.End() == nil) {
			t.Fatal("the text is valid as one of a message and a part, but not as the other")
		}
		if min(m.bill.Input, m.bill.Output, m.bill.CacheRead, m.bill.CacheWrite) < 0 {
			t.Fatalf("counts below zero: %+v", m.bill)
		}
	})
}
