package factstest

import (
	"fmt"
	"math/rand/v2"
)

// Random returns a builder with a random history of so many steps: work in a few folders, forks,
// sub-agents, moves, backups, other machines, deleted files and curated lines.
func Random(random *rand.Rand, steps int) *Builder {
	b := New()
	folder := func() string { return fmt.Sprint("/w/project", random.IntN(4)) }
	all := []*Session{b.Session("first", folder()).Say(0)}
	minute := 0
	for step := range steps {
		s := all[random.IntN(len(all))]
		name := fmt.Sprint("s", step)
		// Equal times are wanted too, because they leave the decision to the rules for ties.
		minute += random.IntN(3) * random.IntN(25)
		switch random.IntN(16) {
		case 0, 1:
			all = append(all, b.Session(name, folder()).Say(minute))
		case 2:
			all = append(all, s.Fork(name))
		case 3:
			all = append(all, s.Copy(name))
		case 4:
			all = append(all, s.Subagent(name).Respond(minute, 5))
		case 5:
			all = append(all, s.Move(name, folder(), minute))
		case 6:
			s.BackUp("/backups/" + name)
		case 7:
			s.OnHost(name)
		case 8:
			s.Delete()
		case 9:
			claim := Claim(name, folder())
			claim.ValidFrom = At(minute).String()
			b.Curate(claim)
		case 10:
			b.Edge(s, all[random.IntN(len(all))], "continuation")
		case 11:
			s.In(folder()).Call(minute, "read").Fail(minute + 1)
		default:
			s.Say(minute).Respond(minute+1, 1+random.Int64N(1000))
		}
	}
	return b
}
