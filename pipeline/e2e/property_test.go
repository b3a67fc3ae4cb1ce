package e2e

import (
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"
	"time"

	"astore/fixtures"
)

// ledgerRows is everything that is derived, without the paths of the scratch home.
const ledgerRows = `
	SELECT (id, provider, top_session_id, folder, project, start_time, end_time, event_count, inherited_event_count, inherited_tokens, prompt_count)::VARCHAR AS row FROM sessions
	UNION ALL SELECT e::VARCHAR FROM edges e
	UNION ALL SELECT u::VARCHAR FROM usage u
	UNION ALL SELECT t::VARCHAR FROM tool_calls t
	UNION ALL SELECT i::VARCHAR FROM intervals i
	ORDER BY 1`

// Files arrive in any order and in pieces of any size, some are copied to a backup on the way, and
// runs fall anywhere. The ledger must end as that of one fresh run, which must be the truth.
func TestAnySeriesOfRunsEqualsOneFreshRun(t *testing.T) {
	t.Parallel()
	for seed := range uint64(6) {
		t.Run("seed "+strconv.FormatUint(seed, 10), func(t *testing.T) {
			t.Parallel()
			invented, random := fixtures.NewHome("", seed), rand.New(rand.NewPCG(seed, 1))
			folders := []string{"/src/a", "/src/b", "/src/c"}
			for i := range 12 {
				setting := fixtures.Setting{Provider: fixtures.Providers[i%len(fixtures.Providers)], Cwd: folders[random.IntN(len(folders))]}
				family := invented.Family(setting, time.Date(2026, 3, 2, 9, random.IntN(300), 0, 0, time.UTC), 2, folders)
				family[0].Fork(time.Duration(random.IntN(60)) * time.Minute).Work(2).Fork(time.Minute).Work(1)
			}
			fresh, h := newTestHome(t).writeAll(invented.Files), newTestHome(t)
			fresh.expectTruth(&invented.Truth)

			names, written := slices.Sorted(maps.Keys(invented.Files)), map[string]int{}
			for range 5 {
				for _, name := range names {
					data := invented.Files[name]
					if random.IntN(3) == 0 {
						end := written[name] + random.IntN(len(data)-written[name]+1)
						h.check(fixtures.AppendFile(h.path(name), data[written[name]:end]))
						written[name] = end
					}
					if random.IntN(25) == 0 {
						h.write("Downloads/session-backups/"+name, data[:written[name]])
					}
				}
				h.run("build", "--full="+strconv.FormatBool(random.IntN(4) == 0))
			}
			for _, name := range names {
				h.check(fixtures.AppendFile(h.path(name), invented.Files[name][written[name]:]))
			}
			type rows = []struct{ Row string }
			expect(t, "ledger", ask[rows](h, "sql", ledgerRows), ask[rows](fresh, "sql", ledgerRows))

			for _, name := range names {
				h.check(os.Remove(h.path(name)))
			}
			h.expectTruth(&invented.Truth)
		})
	}
}
