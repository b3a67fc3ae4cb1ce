package folderpath

import (
	"slices"
	"testing"
)

func TestSpellingsOfAFolderShareAKey(t *testing.T) {
	for want, spellings := range map[string][]string{
		"c:/work/kit":  {`C:\Work\Kit`, "c:/work/kit/", "/mnt/c/Work/Kit", `\\?\C:\Work\Kit`},
		"/home/a/café": {"/home/a/cafe\u0301/", `\\wsl$\Debian\home\a\café`},
		"/mnt/data/A":  {"/mnt/data/A"},
		"/":            {"/"},
	} {
		for _, spelling := range spellings {
			if got := Key(spelling); got != want {
				t.Errorf("the key of %s is %s, want %s", spelling, got, want)
			}
		}
	}
}

func TestOnlyWholeNamesLieAboveAFolder(t *testing.T) {
	above := slices.Collect(SelfAndAncestors("/w/site/css"))
	if !slices.Equal(above, []string{"/w/site/css", "/w/site", "/w", "/"}) {
		t.Errorf("the ancestors are %v", above)
	}
	for _, folder := range append(above, "/w/si", "/w/site/css/a") {
		if got := IsAtOrBelow("/w/site/css", folder); got != slices.Contains(above, folder) {
			t.Errorf("IsAtOrBelow is %v for %s", got, folder)
		}
	}
}
