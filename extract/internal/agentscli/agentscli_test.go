package agentscli

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"astore/extract/record"
)

func TestBlankTokensVoidAClaudeLogin(t *testing.T) {
	if runtime.GOOS == "darwin" {
		t.Skip("macOS keeps the tokens in the keychain")
	}
	home := t.TempDir()
	err := errors.Join(os.Mkdir(filepath.Join(home, ".claude"), 0o700),
		os.WriteFile(filepath.Join(home, ".claude.json"), []byte(`{"oauthAccount":{"emailAddress":"a@x","organizationUuid":"o"}}`), 0o600),
		os.WriteFile(filepath.Join(home, ".claude", ".credentials.json"), []byte(`{"claudeAiOauth":{"accessToken":" "}}`), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	if login, doubt := claudeLogin(home, false); login.AccountKey != "claude:org=o" || doubt != record.MayBeVoid {
		t.Errorf("unopened: %+v, doubt %d", login, doubt)
	}
	if login, doubt := claudeLogin(home, true); login != (record.Login{HasCredential: true}) || doubt != record.Certain {
		t.Errorf("opened: %+v, doubt %d", login, doubt)
	}
}

// FuzzManifest checks that no identity is kept as it was written.
func FuzzManifest(f *testing.F) {
	f.Add([]byte(`{"schema":1,"plan":{"harnesses":[{"agent":"c","actions":[{"label":"1","identityKey":"a@x"}]}]},"map":{"c@1":"/h/.agents/.history/accounts/c/a"}}`))
	f.Add([]byte(`{"schema":1,"map":{"":"","c@1#binary":7}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		migration, _ := layout("/home/.agents").parseManifest(data, nil)
		for _, move := range migration.Moves {
			if move.Identity != "" && (!strings.HasPrefix(move.Identity, "identity_") || len(move.Identity) != len("identity_")+16) {
				t.Fatalf("kept the identity %q", move.Identity)
			}
		}
	})
}
