package doctor

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"astore/reports/render"
)

// bugReport returns text that is safe to publish. It is made only of astore's own words, version numbers,
// and the names of row types and fields. No message is used, since one may quote a path or a model.
func (r *Report) bugReport() string {
	store := "store " + string(r.Store.State)
	if r.Store.SchemaVersion != nil {
		store += fmt.Sprint(", schema ", *r.Store.SchemaVersion)
	}
	lines := []string{"astore " + r.in.Program + " on " + r.in.System, store}
	for _, c := range r.Clients {
		if !c.IsFound {
			continue
		}
		lines = append(lines, fmt.Sprintf("%s: version %s, checked %s",
			c.Provider, cmp.Or(c.NewestVersion, render.Unknown), cmp.Or(c.CheckedVersion, "none")))
		for _, unread := range c.UnreadUsage {
			lines = append(lines, fmt.Sprintf("  unread: row type %s, field %s", identifier(unread.RowType), identifier(unread.Field)))
		}
		lines = append(lines, r.codeLines(c.Provider, "  ")...)
	}
	return strings.Join(append(lines, r.codeLines("", "")...), "\n")
}

// codeLines lists the codes of one client's findings and problems, or of those of no client.
func (r *Report) codeLines(provider, indent string) []string {
	var findings, problems, lines []string
	for _, finding := range r.Findings {
		if string(finding.Provider) == provider {
			findings = append(findings, finding.Code)
		}
	}
	if r.in.Recorded != nil {
		for _, problem := range r.in.Recorded.Problems {
			if r.clientOf(problem.Provider) == provider {
				problems = append(problems, identifier(problem.Code))
			}
		}
	}
	add := func(title string, codes []string) {
		if len(codes) > 0 {
			slices.Sort(codes)
			lines = append(lines, indent+title+": "+strings.Join(slices.Compact(codes), ", "))
		}
	}
	add("findings", findings)
	add("problems", problems)
	return lines
}

// clientOf returns "" for a provider that has no lines of its own, such as an agent manager.
func (r *Report) clientOf(provider string) string {
	if slices.ContainsFunc(r.Clients, func(c Client) bool { return c.IsFound && c.Provider == provider }) {
		return provider
	}
	return ""
}

var (
	// identifierPattern matches a programmer's name for something, in up to three parts.
	identifierPattern = regexp.MustCompile(`^[A-Za-z_$][\w$-]*([.:/][A-Za-z_$][\w$-]*){0,2}$`)
	// longNumber matches a part of an id.
	longNumber = regexp.MustCompile(`\d{4}|[0-9a-f]{8}`)
)

// identifier returns a row type or field name, unless it looks like a path or an id.
func identifier(name string) string {
	if !identifierPattern.MatchString(name) || strings.Count(name, "/") > 1 || longNumber.MatchString(name) {
		return "(withheld)"
	}
	return name
}
