package pi

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"astore/extract/internal/jscan"
	"astore/extract/record"
)

// Pi has no sub-agents of its own. Its example extension keeps a child's responses in the parent's
// tool result. The extension pi-subagents gives each child a session file in a folder that is named
// like the parent's file, and keeps only their sum in the tool result. That sum counts only where the
// child's file is gone.

var (
	// childPathPattern is BUCKET/STEM/RUN/run-N/session.jsonl, or BUCKET/STEM/forks/RUN/STAMP_ID.jsonl.
	childPathPattern = regexp.MustCompile(
		`^(.*)/(\d{4}-\d\d-\d\dT[\d-]+Z_[^/]+/(?:(?:[^/]+/)+session|forks/(?:[^/]+/)?[^/]+)\.jsonl)(?:\.gz|\.zst)?$`)
	// childNamePattern is the name that pi-subagents gives a child: subagent-AGENT-RUN-N.
	childNamePattern = regexp.MustCompile(`^subagent-(.+?)-[0-9a-f]{8}(?:(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})?-\d+$`)
)

// childPath is the place of a child's session, with slashes.
type childPath struct{ bucket, belowBucket string }

func parseChildPath(file string) (childPath, bool) {
	match := childPathPattern.FindStringSubmatch(strings.ReplaceAll(file, `\`, "/"))
	if match == nil {
		return childPath{}, false
	}
	return childPath{bucket: match[1], belowBucket: match[2]}, true
}

func (c childPath) parentFile() string {
	stem, _, _ := strings.Cut(c.belowBucket, "/")
	return c.bucket + "/" + stem + ".jsonl"
}

// existsNear reports whether the child's file is among the same sessions as another file. The path as
// written does not tell, since the home may be a copy. A fork can lie in another bucket than the child.
func (c childPath) existsNear(file string) bool {
	bucket := filepath.Dir(file)
	if own, isChild := parseChildPath(file); isChild {
		bucket = filepath.FromSlash(own.bucket)
	}
	for _, dir := range []string{bucket, filepath.Join(filepath.Dir(bucket), path.Base(c.bucket))} {
		for _, suffix := range []string{"", ".gz", ".zst"} {
			info, err := os.Stat(filepath.Join(dir, filepath.FromSlash(c.belowBucket)) + suffix)
			if err == nil && info.Size() > 0 {
				return true
			}
		}
	}
	return false
}

// subagentRun is what a tool result says of one sub-agent.
type subagentRun struct {
	agent, sessionFile []byte
	sum                response
	// responses is empty if only their sum was kept.
	responses []response
}

type response struct {
	model []byte
	bill  record.UsageAmounts
}

func scanSubagentRun(s *jscan.Scanner) subagentRun {
	var run subagentRun
	for key := range s.Fields() {
		switch string(key) {
		case "agent":
			run.agent = s.Bytes()
		case "sessionFile":
			run.sessionFile = s.Bytes()
		case "usage":
			run.sum.bill = scanUsage(s)
		case "model":
			run.sum.model = s.Bytes()
		case "messages":
			for range s.Elements() {
				var nested message
				nested.scan(s)
				run.responses = append(run.responses, nested.billed()...)
			}
		}
	}
	return run
}

// billed returns the message's own usage or, without any, that of the sub-agents that it reports.
func (m *message) billed() []response {
	if m.bill.Sum() > 0 {
		return []response{{model: m.model, bill: m.bill}}
	}
	var responses []response
	for i := range m.runs {
		responses = append(responses, m.runs[i].billed()...)
	}
	return responses
}

func (r *subagentRun) billed() []response {
	if len(r.responses) == 0 && r.sum.bill.Sum() > 0 {
		return []response{r.sum}
	}
	return r.responses
}

func (r *subagentRun) hasSessionFile() bool {
	_, isChild := parseChildPath(string(r.sessionFile))
	return isChild
}

// recordDelegated records the usage in a tool result that reports sub-agents, and otherwise that of
// the message itself.
func (p *parser) recordDelegated(key record.Key) {
	m := &p.row.message
	hasFiles := slices.ContainsFunc(m.runs, func(run subagentRun) bool { return run.hasSessionFile() })
	if len(m.runs) == 0 || m.bill.Sum() > 0 && !hasFiles {
		p.sink.Usage(key, m.model, m.bill)
		return
	}
	position := int64(0)
	for i := range m.runs {
		run := &m.runs[i]
		responses := run.billed()
		if run.hasSessionFile() {
			p.recordLostChild(run)
		} else {
			for j, response := range responses {
				p.sink.SubagentUsage(key.WithInt(position+int64(j)), run.agent, response.model, response.bill)
			}
		}
		position += int64(len(responses))
	}
}

// recordLostChild records a child's sum if its file is gone.
func (p *parser) recordLostChild(run *subagentRun) {
	child, _ := parseChildPath(string(run.sessionFile))
	if child.existsNear(p.sink.Path) {
		return
	}
	sum := run.sum.bill
	sum.WholeSession = true
	p.sink.SubagentUsage(record.StandInKey(string(run.sessionFile)), run.agent, withoutProvider(run.sum.model), sum)
}

// withoutProvider returns the model of a name that is written as provider/model.
func withoutProvider(name []byte) []byte { return name[bytes.IndexByte(name, '/')+1:] }
