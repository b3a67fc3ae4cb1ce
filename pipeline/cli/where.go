package cli

import (
	"slices"
	"strings"

	"astore/reports/lookup"
	"astore/transform/agents"
	"astore/transform/ledger"
	"astore/transform/totals"
)

func dimensionNames() []string {
	var names []string
	for _, dimension := range totals.AllDimensions {
		names = append(names, dimension.Name)
	}
	return names
}

// findDimension returns the dimension that a flag names. SQL's spelling, with an underscore, will do.
func findDimension(flag, name string) (*totals.Dimension, error) {
	names := dimensionNames()
	name = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "-")
	if err := choose(flag, names, name); err != nil {
		return nil, err
	}
	return totals.AllDimensions[slices.Index(names, name)], nil
}

// parseWhere returns one filter for each dimension that the values of --where name.
func parseWhere(conditions []string) (filters []totals.Filter, err error) {
	for _, condition := range conditions {
		name, pattern, hasValue := strings.Cut(condition, "=")
		if !hasValue {
			return nil, usageError("--where takes DIMENSION=VALUE, such as model=gpt-5*, not %q", condition)
		}
		if strings.ContainsAny(name, "!<>") || strings.HasPrefix(pattern, "=") {
			return nil, usageError("--where can only compare with one =, not as in %q", condition)
		}
		by, err := findDimension("--where", name)
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(filters, func(filter totals.Filter) bool { return filter.By == by })
		if at < 0 {
			at = len(filters)
			filters = append(filters, totals.Filter{By: by})
		}
		filters[at].Patterns = append(filters[at].Patterns, strings.TrimSpace(pattern))
	}
	return filters, nil
}

// resolveFilter replaces the names in a filter, as tables show them, with the keys that they mean.
func resolveFilter(in *invocation, source ledger.Source, filter *totals.Filter) error {
	var patterns []string
	for _, pattern := range filter.Patterns {
		isName := pattern != "" && !strings.Contains(pattern, totals.Wildcard) && !strings.EqualFold(pattern, filter.By.Blank)
		if !isName {
			patterns = append(patterns, expandHome(in, pattern))
			continue
		}
		keys, err := keysOfName(in, source, filter.By, pattern)
		if err != nil {
			return withExitCode(ExitUsage, err)
		}
		patterns = append(patterns, keys...)
	}
	filter.Patterns = patterns
	return nil
}

// expandHome replaces a leading ~, which a shell leaves as it is within quotes.
func expandHome(in *invocation, pattern string) string {
	if strings.HasPrefix(pattern, "~") {
		return in.path(pattern)
	}
	return pattern
}

func keysOfName(in *invocation, source ledger.Source, by *totals.Dimension, name string) ([]string, error) {
	catalog := source.Catalog()
	switch by {
	case totals.ByProject:
		return selectProjects(in, catalog.Projects, name)
	case totals.ByFolder:
		if isPath(name) {
			return []string{in.path(name)}, nil
		}
	case totals.ByGroup:
		return []string{name}, chooseSet(by, in.settings.Groups, name)
	case totals.ByPerson:
		return []string{name}, chooseSet(by, in.settings.People, name)
	case totals.ByAgent:
		agent, _, err := agents.Find(&ledger.Roster{Agents: catalog.Agents}, name)
		if err != nil {
			return nil, err
		}
		return []string{agent.ID}, nil
	case totals.ByTopSession, totals.ByThread:
		if slices.ContainsFunc(catalog.Sessions, func(s ledger.Session) bool { return s.Thread == name }) {
			break
		}
		session, err := lookup.FindSession(source, name, in.path(name))
		if err != nil {
			return nil, err
		}
		if by == totals.ByThread {
			return []string{session.Thread}, nil
		}
		return []string{session.Top}, nil
	}
	return []string{name}, nil
}

// chooseSet fails unless the config file has a group or a person of this name.
func chooseSet(by *totals.Dimension, sets []totals.Set, name string) error {
	names := []string{by.Blank}
	for _, set := range sets {
		names = append(names, strings.ToLower(set.Name))
	}
	return choose("--where "+by.Name, names, strings.ToLower(name))
}

// warnOfSets reports the groups and people that a query uses but that cannot be what was meant.
func warnOfSets(in *invocation, catalog *ledger.Catalog, query totals.Query) {
	if query.Uses(totals.ByGroup) && len(query.Groups) == 0 {
		in.warn("The config file has no groups; add a line such as groups: {acme: [~/work/acme]}")
	}
	if query.Uses(totals.ByPerson) && len(query.People) == 0 {
		in.warn("The config file has no people; add a line such as people: {ana: [laptop]}")
	}
	for _, unmatched := range totals.UnmatchedPatterns(catalog, query) {
		what := "project key or folder"
		if unmatched.By == totals.ByPerson {
			what = "host"
		}
		in.warn("The pattern %q of the %s %s matches no %s.", unmatched.Pattern, unmatched.By.Name, unmatched.Set, what)
	}
}
