package source

import "testing"

func TestFolderOfURI(t *testing.T) {
	for uri, want := range map[string]string{
		"file:///home/demo/caf%C3%A9%20shop":       "/home/demo/café shop",
		"file:///c%3A/src/shop":                    "c:/src/shop",
		"file://server/share/shop":                 "//server/share/shop",
		"vscode-remote://wsl%2Bubuntu/home/demo/x": "/home/demo/x",
		"vscode-vfs://github/demo/shop":            "",
		"file:///100%":                             "",
		"":                                         "",
	} {
		if got := string(FolderOfURI([]byte(uri))); got != want {
			t.Errorf("%q: got %q, want %q", uri, got, want)
		}
	}
}
