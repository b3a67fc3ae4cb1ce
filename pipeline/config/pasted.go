package config

import (
	"fmt"
	"regexp"
	"strings"
)

// misplacedNoBreakSpace finds one where YAML expects a plain space. Inside a name it may be meant.
var misplacedNoBreakSpace = regexp.MustCompile(`(^[ -]*|[:,\[{] *)\x{a0}`)

// refusePasteMarks fails on what copying from a web page leaves in a file. The YAML decoder would name
// another cause, or take the space for a part of a path, which then matches nothing.
func refusePasteMarks(text string) error {
	for i, line := range strings.Split(text, "\n") {
		settings, _, _ := strings.Cut(line, "#")
		if strings.HasPrefix(settings, "```") {
			return fmt.Errorf("line %d is a Markdown fence; remove it", i+1)
		}
		if misplacedNoBreakSpace.MatchString(settings) {
			return fmt.Errorf("line %d has a no-break space; type a plain space there", i+1)
		}
	}
	return nil
}
