package cli

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"
)

// openInBrowser shows a page with the first program of the variable BROWSER, or else the system's.
func openInBrowser(path, browsers string) error {
	preferred, _, _ := strings.Cut(browsers, string(os.PathListSeparator))
	usual := map[string]string{"darwin": "open", "windows": "explorer"}[runtime.GOOS]
	opener := cmp.Or(preferred, usual, "xdg-open")
	// BROWSER may have arguments, and end in %s for the page.
	line := []string{opener}
	if _, err := exec.LookPath(opener); err != nil {
		line = strings.Split(strings.TrimSuffix(opener, " %s"), " ")
	}
	if err := startBrowser(exec.Command(line[0], append(line[1:], path)...)); err != nil {
		return fmt.Errorf("cannot start %s (%w); set BROWSER, or open %s yourself", opener, err, path)
	}
	return nil
}

// startBrowser waits only briefly. An opener ends at once; a browser that was not running yet stays.
func startBrowser(browser *exec.Cmd) error {
	if err := browser.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- browser.Wait() }()
	select {
	case err := <-ended:
		return err
	case <-time.After(2 * time.Second):
		return nil
	}
}
