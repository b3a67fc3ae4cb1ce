//go:build spark

package e2e

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// sparkSQL runs one of the shipped files on Spark in local mode, and gives its lines, sorted.
func sparkSQL(t *testing.T, file string, variables ...string) []string {
	t.Helper()
	scratch := t.TempDir()
	script, err := filepath.Abs(filepath.Join("..", "..", "docs", "spark", file))
	if err != nil {
		t.Fatal(err)
	}
	args := []string{"--master", "local[2]"}
	for _, setting := range []string{
		"spark.ui.enabled=false", "spark.driver.host=127.0.0.1", "spark.driver.bindAddress=127.0.0.1", "spark.sql.shuffle.partitions=4",
		"spark.local.dir=" + scratch, "spark.hadoop.hive.exec.scratchdir=" + filepath.Join(scratch, "hive"),
		"spark.driver.extraJavaOptions=-XX:TieredStopAtLevel=1 -Duser.home=" + scratch + " -Djava.io.tmpdir=" + scratch,
	} {
		args = append(args, "--conf", setting)
	}
	for _, variable := range variables {
		args = append(args, "--define", variable)
	}
	command := exec.CommandContext(t.Context(), "spark-sql", append(args, "--silent", "-f", script)...)
	command.Dir = scratch
	command.Env = []string{"HOME=" + scratch, "SPARK_LOCAL_IP=127.0.0.1", "SPARK_LOCAL_HOSTNAME=localhost", "LANG=C.UTF-8"}
	for _, name := range []string{"PATH", "JAVA_HOME", "SPARK_HOME"} {
		if value := os.Getenv(name); value != "" {
			command.Env = append(command.Env, name+"="+value)
		}
	}
	var stderr bytes.Buffer
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("spark-sql %s: %v\n%s", file, err, &stderr)
	}
	return slices.Sorted(strings.SplitSeq(strings.TrimSpace(string(output)), "\n"))
}

func TestSparkAgreesWithImport(t *testing.T) {
	lake := t.TempDir()
	_, truth := fleet(t, lake, 8<<20, "alpha", "beta", "delta", "gamma")
	merged := newTestHome(t)
	merged.run("import", lake)
	merged.expectTruth(truth)
	expectSparkToAgree(t, lake, merged)
}

// Two hosts share all their projects without paths, one shares one project, and one has a whole export.
func TestSparkAgreesOnPartialExports(t *testing.T) {
	hosts, _ := fleet(t, t.TempDir(), 8<<20, "alpha", "beta", "delta", "gamma")
	lake := t.TempDir()
	hosts[0].run("export", "--out", lake, "--no-paths")
	hosts[1].run("export", "--out", lake, "--no-paths", "--project", "*")
	hosts[2].run("export", "--out", lake, "--no-paths", "--project", slices.Min(slices.Collect(maps.Keys(hosts[2].tokens("project")))))
	// A row's project depends on the host that names it, so the whole export shares no row with the others.
	whole := newHost(t, "whole")
	whole.reply("only-here", 1000)
	whole.run("export", "--out", lake)
	merged := newTestHome(t)
	merged.run("import", lake)
	expect(t, "hosts", len(merged.tokens("host")), 4)
	expectSparkToAgree(t, lake, merged)
}

// expectSparkToAgree compares the shipped queries with a store that has imported the same exports.
func expectSparkToAgree(t *testing.T, lake string, merged *testHome) {
	t.Helper()
	expectSparkCost(t, lake, merged)
	dimensions := []string{"provider", "project", "host"}

	var want []string
	for i, by := range dimensions {
		answer := ask[usageAnswer](merged, "usage", "--by", by)
		line := func(by string, c usageCounts) string {
			return fmt.Sprintf("%s\t%s\t%d\t%d\t%d\t%d", by, c.Key, c.Input, c.Output, c.CacheRead, c.CacheWrite)
		}
		for _, row := range answer.Rows {
			want = append(want, line(by, row))
		}
		if answer.Total.Key = ""; i == 0 {
			want = append(want, line("total", answer.Total))
		}
	}
	expect(t, "tokens", sparkSQL(t, "tokens.sql", "lake="+lake), slices.Sorted(slices.Values(want)))
	t.Logf("%d rows of tokens agree", len(want))

	const idle = 5 * time.Minute
	want = nil
	for i, by := range dimensions {
		answer := ask[timeAnswer](merged, "time", "--by", by, "--idle", idle.String())
		line := func(by string, c timeCounts) string {
			return fmt.Sprintf("%s\t%s\t%d\t%d", by, c.Key, durationOf(c.ActiveSeconds).Milliseconds(), durationOf(c.AgentSeconds).Milliseconds())
		}
		for _, row := range answer.Rows {
			want = append(want, line(by, row))
		}
		if answer.Total.Key = ""; i == 0 {
			want = append(want, line("total", answer.Total))
		}
	}
	got := sparkSQL(t, "active_time.sql", "lake="+lake, fmt.Sprint("idle_minutes=", idle.Minutes()))
	expect(t, "time", got, slices.Sorted(slices.Values(want)))
	t.Logf("%d rows of time agree", len(want))
}

func expectSparkCost(t *testing.T, lake string, merged *testHome) {
	t.Helper()
	type sum struct {
		Cost     float64
		Unpriced int64
	}
	const query = `SELECT dimension || chr(9) || name AS key, coalesce(sum(cost), 0) AS cost,
			sum(if(cost IS NULL, input + output + cache_read + cache_write, 0))::BIGINT AS unpriced
		FROM (SELECT *, unnest(['total', 'provider', 'project', 'model', 'host']) AS dimension,
			coalesce(unnest(['', provider, project, model, host]), 'NULL') AS name FROM usage_cost)
		GROUP BY 1`
	want := map[string]sum{}
	for _, row := range ask[[]struct {
		Key      string
		Cost     float64
		Unpriced int64
	}](merged, "sql", query) {
		want[row.Key] = sum{Cost: row.Cost, Unpriced: row.Unpriced}
	}
	got := map[string]sum{}
	for _, line := range sparkSQL(t, "cost.sql", "lake="+lake) {
		fields := strings.Split(line, "\t")
		var found sum
		if _, err := fmt.Sscan(strings.Join(fields[min(len(fields), 2):], " "), &found.Cost, &found.Unpriced); err != nil {
			t.Fatalf("Spark printed %q: %v", line, err)
		}
		got[fields[0]+"\t"+fields[1]] = found
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-5)); diff != "" || want["total\t"].Cost == 0 {
		t.Fatalf("cost, of %v in all (-want +got):\n%s", want["total\t"].Cost, diff)
	}
	t.Logf("%d rows of cost agree", len(want))
}
