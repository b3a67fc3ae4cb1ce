package doctor

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"astore/extract"
	"astore/load/encode"
	"astore/load/query"
)

// Client is how well one client's files are read. The counts are null if the store could not be read,
// and those of tokens also if the client keeps no running total.
type Client struct {
	Provider string `json:"provider"`
	// IsFound means that it has files in its places, or sessions in the store.
	IsFound  bool    `json:"found"`
	Places   []Place `json:"places"`
	Sessions *int64  `json:"sessions"`
	// NewestVersion and CheckedVersion have only the dotted numbers of a version.
	NewestVersion     encode.Nullable `json:"newestVersion"`
	CheckedVersion    encode.Nullable `json:"checkedVersion"`
	UnreadUsage       []UnreadUsage   `json:"unreadUsage"`
	Turns             *int64          `json:"turns"`
	TurnsWithoutUsage *int64          `json:"turnsWithoutUsage"`
	ReportedTokens    *int64          `json:"reportedTokens"`
	GapTokens         *int64          `json:"gapTokens"`
}

// Place is a folder or file in which astore looked.
type Place struct {
	Path   string `json:"path"`
	Exists bool   `json:"exists"`
	Files  int    `json:"files"`
}

// UnreadUsage is a row type or table whose token counts astore does not read.
type UnreadUsage struct {
	RowType string `json:"rowType"`
	Field   string `json:"field"`
	Files   int64  `json:"files"`
}

func newClients(scanned []extract.Client, recorded *Recorded) []Client {
	clients := []Client{}
	for _, found := range scanned {
		client := Client{
			Provider:       found.Provider,
			Places:         []Place{},
			CheckedVersion: encode.Nullable(versionNumber(found.CheckedVersion)),
			UnreadUsage:    []UnreadUsage{},
		}
		for _, place := range found.Places {
			client.Places = append(client.Places, Place(place))
			client.IsFound = client.IsFound || place.Files > 0
		}
		if recorded != nil {
			client.addRecorded(recorded.Health)
		}
		clients = append(clients, client)
	}
	return clients
}

func (c *Client) addRecorded(health *query.Health) {
	var own query.ClientHealth
	if at := slices.IndexFunc(health.Clients, func(h query.ClientHealth) bool { return h.Provider == c.Provider }); at >= 0 {
		own = health.Clients[at]
		c.IsFound = true
	}
	c.Sessions = new(own.Sessions)
	c.NewestVersion = encode.Nullable(newestVersion(own.Versions))
	c.Turns = new(own.Turns)
	c.TurnsWithoutUsage = new(own.TurnsWithoutUsage)
	if own.ReportedTokens > 0 {
		c.ReportedTokens = new(own.ReportedTokens)
		c.GapTokens = new(own.GapTokens)
	}
	for _, problem := range health.Problems {
		if problem.Provider == c.Provider && problem.Code == query.UnreadUsage {
			c.UnreadUsage = append(c.UnreadUsage, newUnreadUsage(problem))
		}
	}
}

// newUnreadUsage takes the two names from the problem's message, which is where the store has them.
func newUnreadUsage(problem query.ProblemKind) UnreadUsage {
	unread := UnreadUsage{Files: problem.Count}
	// A message of another form leaves the names empty.
	_, _ = fmt.Sscanf(problem.Message, "%q has token counts in %q", &unread.RowType, &unread.Field)
	return unread
}

var dottedNumbers = regexp.MustCompile(`^v?(\d+(?:\.\d+)+)`)

// versionNumber drops what follows a version's numbers, which a person who built the client may have chosen.
func versionNumber(version string) string {
	if match := dottedNumbers.FindStringSubmatch(version); match != nil {
		return match[1]
	}
	return ""
}

func newestVersion(versions []string) string {
	newest := ""
	for _, version := range versions {
		if number := versionNumber(version); isNewer(number, newest) {
			newest = number
		}
	}
	return newest
}

// isNewer compares dotted numbers. Any is newer than none.
func isNewer(version, than string) bool {
	return slices.Compare(versionParts(version), versionParts(than)) > 0
}

func versionParts(version string) []int {
	var parts []int
	for text := range strings.SplitSeq(version, ".") {
		if part, err := strconv.Atoi(text); err == nil {
			parts = append(parts, part)
		}
	}
	return parts
}
