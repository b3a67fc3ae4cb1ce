package cli

import (
	"bytes"
	"strings"
	"testing"
)

func TestAQueryMayBeginWithACommentOrComeFromStandardInput(t *testing.T) {
	const query = "-- x=1, the answer\r\nSELECT 6 * 7 AS answer;\r\n"
	env := map[string]string{"HOME": t.TempDir()}
	for _, c := range []struct {
		args        []string
		stdin, want string
	}{
		{args: []string{query}, want: "answer\n42\n"},
		{stdin: query, want: "answer\n42\n"},
		{args: []string{"-"}, stdin: "\uFEFF" + query, want: "answer\n42\n"},
		{stdin: " \n", want: "the query is empty"},
		{stdin: "\xff\xfeS\x00E\x00", want: "not in UTF-8"},
	} {
		var out bytes.Buffer
		process := Process{Stdin: strings.NewReader(c.stdin), Stdout: &out, Stderr: &out, Env: env}
		Run(t.Context(), process, append(append([]string{"sql"}, c.args...), "--csv", "--quiet"))
		if !strings.Contains(out.String(), c.want) {
			t.Errorf("%q with the input %q gave %q", c.args, c.stdin, out.String())
		}
	}
}
