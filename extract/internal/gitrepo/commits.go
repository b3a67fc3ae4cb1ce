package gitrepo

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"astore/extract/record"
)

// gitTimeout bounds each run of git, which can hang on a network drive or a named pipe.
const gitTimeout = 3 * time.Second

// FirstCommit returns the commit that the main line begins with. It is zero where git is missing or
// cannot tell, as in a shallow clone.
func (r Repository) FirstCommit(ctx context.Context) record.Commit {
	if exists(filepath.Join(r.gitDir, "shallow")) {
		return record.Commit{}
	}
	return r.commit(ctx, "--max-parents=0", "--first-parent")
}

// LastCommit returns the commit that the main work tree is at, or zero.
func (r Repository) LastCommit(ctx context.Context) record.Commit {
	return r.commit(ctx, "--max-count=1")
}

func (r Repository) commit(ctx context.Context, choice ...string) record.Commit {
	if !r.HasCommits() {
		return record.Commit{}
	}
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	args := slices.Concat([]string{"--git-dir", r.gitDir, "rev-list", "--format=%H%x00%cI%x00%s"}, choice, []string{"HEAD", "--"})
	git := exec.CommandContext(ctx, "git", args...)
	// The user's variables could point git at another repository, and a partial clone would fetch.
	git.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_NO_LAZY_FETCH=1", "GIT_CONFIG_NOSYSTEM=1"}
	git.WaitDelay = time.Second
	output, err := git.Output()
	if err != nil {
		return record.Commit{}
	}
	for line := range strings.Lines(string(output)) {
		if fields := strings.SplitN(strings.TrimSpace(line), "\x00", 3); len(fields) == 3 {
			time, _ := record.ParseTime([]byte(fields[1]))
			return record.Commit{Hash: fields[0], Time: time, Subject: record.Clean(fields[2], record.MaxName)}
		}
	}
	return record.Commit{}
}
