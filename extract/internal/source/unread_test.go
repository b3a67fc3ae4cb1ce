package source

import (
	"testing"

	"astore/extract/record"
)

func TestAnUnknownRowIsAProblemOnlyWithTokenCounts(t *testing.T) {
	hasCounts := map[string]bool{
		`{"result":{"usage":{"input":7}}}`:              true,
		`{"calls":[{"input_tokens":3}]}`:                true,
		`{"usageMetadata":{"promptTokenCount":3}}`:      true,
		`{"tokensOut":12}`:                              true,
		`{"usage":{"input_tokens":0}}`:                  false,
		`{"max_output_tokens":4096,"tokensBefore":900}`: false,
		`{"input":3,"text":"input_tokens: 5"}`:          false,
	}
	for row, want := range hasCounts {
		sink := Sink{result: &record.FileResult{}, rowText: []byte(row)}
		sink.UnknownRow([]byte("side_call"))
		sink.UnknownRow([]byte("side_call"))
		if problems := sink.result.Problems; len(problems) > 1 || (len(problems) == 1) != want {
			t.Errorf("%s gave the problems %v", row, problems)
		}
	}
}
