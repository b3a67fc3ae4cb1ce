package cli

import (
	"strings"
	"testing"
)

func TestHelpFitsAScreenAndAHalfAndAllHasEveryCommand(t *testing.T) {
	const screenAndAHalf = 36
	_, short, _ := runIn(t, t.TempDir(), "help")
	if lines := strings.Count(short, "\n"); lines > screenAndAHalf {
		t.Errorf("help has %d lines", lines)
	}
	for _, name := range dailyCommands {
		if !strings.Contains(short, "\n  "+name+" ") {
			t.Errorf("help lacks %s", name)
		}
	}
	_, all, _ := runIn(t, t.TempDir(), "help", "--all")
	for _, c := range commands() {
		if !strings.Contains(all, "\n  "+c.name+" ") {
			t.Errorf("help --all lacks %s", c.name)
		}
	}
}
