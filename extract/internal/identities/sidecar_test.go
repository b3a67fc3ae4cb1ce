package identities

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"astore/extract/internal/jscan"
)

func scanText(text string) (row, error) {
	var scanner jscan.Scanner
	scanner.Reset([]byte(text))
	r := scanRow(&scanner)
	return r, scanner.End()
}

func FuzzRow(f *testing.F) {
	f.Add(`{"kind":"repo-identity","stableName":"a\ud800","metadata":{"a":[1e999,"\u0000",{"b":"https://u:p@h/x"}]}}`)
	f.Add(`{"kind":"repo-observation","stableName":"a","path":"/a","validFrom":1767225600,"validTo":"2027-01-01","evidence":["x",{"y":1}]}`)
	f.Add(`{"kind":"repo-event","eventType":"swap","manualReviewRequired":false,"timestamp":null,"metadata":7}`)
	f.Fuzz(func(t *testing.T, text string) {
		r, err := scanText(text)
		if err != nil || r.fault() != "" {
			return
		}
		written, err := json.Marshal(r.RepoLine)
		if err != nil || !utf8.Valid(written) || strings.ContainsRune(r.StableName+r.Path, 0) {
			t.Fatalf("the line cannot be stored: %v", err)
		}
		if again, err := scanText(string(written)); err != nil || again.fault() != "" {
			t.Fatalf("%s does not read back: %v %s", written, err, again.fault())
		}
	})
}
