package quality

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"astore/extract/record"
)

func TestEveryDocumentedProblemHasItsOwnAdvice(t *testing.T) {
	page, err := os.ReadFile("../../docs/problems.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "## Problem codes")
	section, _, _ = strings.Cut(section, "\n## ")
	codes := regexp.MustCompile("(?m)^\\| `([a-z_]+)`").FindAllStringSubmatch(section, -1)
	if len(codes) == 0 {
		t.Fatal("the page lists no code")
	}
	for _, match := range codes {
		if advice := adviceByCode[match[1]]; advice.Effect == "" || advice.Remedy == "" {
			t.Errorf("%s has the advice %+v", match[1], advice)
		}
	}
}

func TestOnlyAProblemAtALineLeavesTheRestOfItsFile(t *testing.T) {
	const comfort = "rest of the file was read"
	if effect := AdviceFor(record.Problem{Code: "invalid_json", Line: 3}).Effect; !strings.Contains(effect, comfort) {
		t.Errorf("a row: %s", effect)
	}
	for code := range adviceByCode {
		if effect := AdviceFor(record.Problem{Code: code}).Effect; strings.Contains(effect, comfort) {
			t.Errorf("%s of a whole file: %s", code, effect)
		}
	}
}
