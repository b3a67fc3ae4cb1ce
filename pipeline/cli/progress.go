package cli

import (
	"time"

	"github.com/schollz/progressbar/v3"

	"astore/extract"
	"astore/pipeline"
	"astore/reports/render"
)

// noticeableBytes is about the least that takes long enough to deserve a bar.
const noticeableBytes = 20 << 20

func describeReading(plan *extract.Plan) string {
	return "Reading " + render.Plural(plan.Files(), "file")
}

// progressBar shows a bar on a terminal, and nothing elsewhere.
func progressBar(in *invocation) pipeline.Progress {
	return func(plan *extract.Plan) (advance func(bytes int64), finish func()) {
		if in.settings.Quiet || !isTerminal(in.Stderr) || plan.Bytes < noticeableBytes {
			return nil, func() {}
		}
		bar := progressbar.NewOptions64(plan.Bytes,
			progressbar.OptionSetWriter(in.Stderr),
			progressbar.OptionSetDescription(describeReading(plan)),
			progressbar.OptionShowBytes(true),
			progressbar.OptionSetWidth(20),
			progressbar.OptionThrottle(50*time.Millisecond),
			progressbar.OptionClearOnFinish())
		// A bar that cannot be drawn is no reason to stop.
		return func(bytes int64) { _ = bar.Add64(bytes) }, func() { _ = bar.Finish() }
	}
}

// progressBarOrLine shows a bar on a terminal, and one plain line elsewhere.
func progressBarOrLine(in *invocation) pipeline.Progress {
	return func(plan *extract.Plan) (advance func(bytes int64), finish func()) {
		if !isTerminal(in.Stderr) && plan.Files() > 0 {
			in.warn("%s (%s)", describeReading(plan), render.Bytes(plan.Bytes))
		}
		return progressBar(in)(plan)
	}
}
