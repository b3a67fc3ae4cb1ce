//go:build unix

package e2e

import (
	"flag"
	"fmt"
	"os"
	"syscall"
	"testing"
	"time"

	"astore/fixtures"
)

var hostEvents = flag.Int64("host-events", 25_000, "about how many events each host of BenchmarkImport has")

// BenchmarkImport merges 20 hosts that share nothing.
func BenchmarkImport(b *testing.B) {
	const hosts, bytesPerEvent = 20, 540
	lake := b.TempDir()
	var last *testHome
	var growing []*fixtures.Session
	for i := range uint64(hosts) {
		if last != nil {
			last.check(os.RemoveAll(last.dir))
		}
		last = homeIn(b, b.TempDir())
		last.env["ASTORE_HOST"] = fmt.Sprint("host-", i)
		invented := fixtures.NewHome(last.dir, i)
		invented.TextScale = 0.001
		growing = invented.Corpus(*hostEvents*bytesPerEvent, 6)
		last.run("export", "--out", lake)
	}
	merged := homeIn(b, b.TempDir())
	// Processor time says more than the clock on a busy machine.
	timeImport := func(b *testing.B) {
		before := processorTime(b)
		merged.run("import", lake)
		b.ReportMetric((processorTime(b) - before).Seconds(), "cpu-s")
	}
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			merged.check(os.RemoveAll(merged.storePath("")))
			timeImport(b)
		}
		b.ReportMetric(ask[[]struct{ Events float64 }](merged, "sql", "SELECT count(*) AS events FROM internal.events")[0].Events, "events")
		b.ReportMetric(megabytes(merged.files(lake)), "lake-MB")
		b.ReportMetric(megabytes(merged.files(merged.storePath(""))), "store-MB")
	})
	b.Run("repeat", func(b *testing.B) {
		for b.Loop() {
			timeImport(b)
		}
	})
	b.Run("one-host-grew", func(b *testing.B) {
		for b.Loop() {
			b.StopTimer()
			growing[0].Turn(3).Save()
			last.run("export", "--out", lake)
			b.StartTimer()
			timeImport(b)
		}
	})
}

func megabytes(files map[string][]byte) (total float64) {
	for _, data := range files {
		total += float64(len(data)) / 1e6
	}
	return total
}

func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
