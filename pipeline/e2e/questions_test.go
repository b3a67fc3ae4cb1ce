package e2e

import (
	"encoding/csv"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"astore/fixtures"
	"astore/reports/render"
)

func TestEveryFormHasTheSameValues(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	home := fixtures.NewHome(h.dir, 11)
	home.TextScale = 0.02
	home.Corpus(400_000, 3)
	h.check(home.Err())
	for _, question := range []string{"usage --by week,model", "usage --by session", "time --by project,day", "tools", "sessions", "projects"} {
		args := strings.Fields(question)
		rows := ask[struct{ Rows []map[string]any }](h, args...).Rows
		records, err := csv.NewReader(strings.NewReader(h.run(append(args, "--csv")...))).ReadAll()
		h.check(err)
		expect(t, question+": rows", len(records)-1, max(len(rows), 1))
		markdown := strings.Split(h.run(append(args, "--markdown")...), "\n")[2:]
		for i, row := range rows {
			compared := 0
			for column, name := range records[0] {
				number, isNumber := row[name].(float64)
				if !isNumber {
					continue
				}
				compared++
				expect(t, question+": "+name, records[i+1][column], strconv.FormatFloat(number, 'f', -1, 64))
				shown := map[string]string{
					"tokens": render.Count(int64(number)), "calls": render.Count(int64(number)),
					"cost": render.Dollars(number), "activeSeconds": render.Duration(durationOf(number)),
				}[name]
				if !strings.Contains(markdown[i], "| "+render.MarkdownText(shown)) {
					t.Fatalf("%s: %s %s is not in %s", question, name, shown, markdown[i])
				}
			}
			if compared < 2 {
				t.Fatalf("%s: the columns %v are not named as in JSON", question, records[0])
			}
		}
	}
}

func TestSubagentsRollUpBesideTheParentsOwnShare(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	home := fixtures.NewHome(h.dir, 3)
	parent := home.Start(fixtures.Setting{Provider: "claude", Cwd: "/work/app", Model: "claude-opus-4-5"}, time.Unix(1.7e9, 0)).Turn(2)
	parent.Subagent().Turn(3).Save()
	parent.Turn(1).Save()
	h.check(home.Err())
	type row struct {
		Key                               string
		IsSubagent                        bool
		Tokens, OwnTokens, SubagentTokens int64
	}
	apart := ask[struct{ Rows []row }](h, "sessions", "--subagents").Rows
	expect(t, "sessions apart", len(apart), 2)
	child := slices.IndexFunc(apart, func(r row) bool { return r.IsSubagent })
	own, delegated := apart[1-child], apart[child].Tokens
	want := row{own.Key, false, own.Tokens + delegated, own.Tokens, delegated}
	expect(t, "usage", ask[struct{ Rows []row }](h, "usage", "--by", "session").Rows, []row{want})
	expect(t, "sessions", ask[struct{ Rows []row }](h, "sessions").Rows, []row{want})
	expect(t, "show", ask[row](h, "show", own.Key[4:12]), want)
	// The sub-agent has its parent's id in the client.
	id := ask[struct{ ProviderSessionID string }](h, "show", own.Key).ProviderSessionID
	expect(t, "show by the client's id", ask[row](h, "show", id), want)
}

func TestCronLineRunsWithAwkwardPaths(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	awkward := h.path(`50% "of" it's $HOME \% \\ ` + "`id`")
	h.env["CODEX_HOME"], h.env["GITHUB_TOKEN"], h.env["TZ"] = awkward, "secret", "Asia/Tokyo"
	line := strings.TrimSuffix(h.run("schedule", "cron", "--store", awkward), "\n")
	if strings.Count(line, "%") != strings.Count(line, `\%`) || strings.Contains(line, `\\`) || strings.Contains(line, "secret") {
		t.Fatalf("cron would misread %s", line)
	}
	command := strings.ReplaceAll(strings.TrimPrefix(line, "0 * * * * "), `\%`, "%")
	words, err := exec.Command("sh", "-c", `printf '%s\n' `+command).Output()
	h.check(err)
	for _, want := range []string{"CODEX_HOME=" + awkward, "HOME=" + h.dir, "TZ=Asia/Tokyo", "ASTORE_TZ=UTC", "run", "--store=" + awkward} {
		if !slices.Contains(strings.Split(string(words), "\n"), want) {
			t.Errorf("the shell does not see %s in:\n%s", want, words)
		}
	}
}
