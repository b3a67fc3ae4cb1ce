package pipeline

import (
	"errors"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"

	"astore/extract"
	"astore/load"
	"astore/reports"
)

// noticeableBytes is about the least that takes long enough to deserve a bar.
const noticeableBytes = 20 << 20

// startProgress shows a bar on a terminal, and one plain line elsewhere.
func (a *app) startProgress(plan *extract.Plan, isQuestion bool) (advance func(bytes int64), finish func()) {
	what := "Reading " + reports.Plural(plan.Files(), "file")
	switch {
	case a.quiet || plan.Files() == 0:
	case isTerminal(a.stderr) && plan.Bytes >= noticeableBytes:
		bar := progressbar.NewOptions64(plan.Bytes,
			progressbar.OptionSetWriter(a.stderr), progressbar.OptionSetDescription(what), progressbar.OptionShowBytes(true),
			progressbar.OptionSetWidth(20), progressbar.OptionThrottle(50*time.Millisecond), progressbar.OptionClearOnFinish())
		// A bar that cannot be drawn is no reason to stop.
		return func(bytes int64) { _ = bar.Add64(bytes) }, func() { _ = bar.Finish() }
	case !isTerminal(a.stderr) && !isQuestion:
		a.warn("%s (%s)", what, reports.Bytes(plan.Bytes))
	}
	return nil, func() {}
}

// queueForLock takes the store's lock, after any runs that came first.
func (a *app) queueForLock() (*load.Lock, error) {
	lock, err := a.dir.Lock(a.ctx, false)
	if errors.Is(err, load.ErrBusy) {
		a.warn("Waiting for another astore that is writing the store")
		return a.dir.Lock(a.ctx, true)
	}
	return lock, err
}

// explainEmpty says where astore looked, when it found no session at all.
func (a *app) explainEmpty(scan *extract.Scan) {
	a.warn("No sessions were found. astore looked in:")
	for _, root := range scan.Roots {
		if !root.HoldsSessions {
			continue
		}
		what, state := strings.Join(root.Providers, ", "), ""
		if what == "" {
			what = string(root.Kind)
		}
		if !root.Exists {
			state = ", missing"
		}
		a.warn("  %s (%s%s)", root.Path, what, state)
	}
	a.warn("Add a folder with --root, or see what astore does with `astore demo`.")
}
