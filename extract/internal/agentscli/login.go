package agentscli

import (
	"cmp"
	"encoding/base64"
	"path/filepath"
	"runtime"
	"strings"

	json "github.com/goccy/go-json"

	"astore/extract/internal/source"
	"astore/extract/record"
)

// harnesses has the rules that are known. A login function opens secrets only if it may.
var harnesses = map[string]struct {
	npmPackage string
	login      func(home string, mayOpenSecrets bool) (record.Login, record.Doubt)
}{
	"claude": {"@anthropic-ai/claude-code", claudeLogin},
	"codex":  {"@openai/codex", codexLogin},
}

// decode reads a JSON file. One that cannot be read says nothing, as it does to agents-cli.
func decode(path string, into any) {
	if data, err := source.ReadSmall(path); err == nil {
		_ = json.Unmarshal(data, into)
	}
}

// accountKey joins the names and values that are present.
func accountKey(harness string, pairs ...[2]string) string {
	key := ""
	for _, pair := range pairs {
		if pair[1] != "" {
			key += ":" + pair[0] + "=" + pair[1]
		}
	}
	if key == "" {
		return ""
	}
	return harness + key
}

func claudeLogin(home string, mayOpenSecrets bool) (record.Login, record.Doubt) {
	path := filepath.Join(home, ".claude", ".claude.json")
	if !exists(path) {
		path = filepath.Join(home, ".claude.json")
	}
	var config struct {
		OAuthAccount struct{ EmailAddress, AccountUUID, OrganizationUUID string }
	}
	decode(path, &config)
	account := config.OAuthAccount
	login := record.Login{
		HasCredential: exists(path), Email: account.EmailAddress,
		AccountKey: accountKey("claude", [2]string{"account", account.AccountUUID}, [2]string{"org", account.OrganizationUUID}),
	}
	// On macOS the tokens are in the keychain, and the file says nothing.
	secrets := filepath.Join(home, ".claude", ".credentials.json")
	switch {
	case login.Email == "" || runtime.GOOS == "darwin" || !exists(secrets):
		return login, record.Certain
	case !mayOpenSecrets:
		return login, record.MayBeVoid
	}
	var credentials struct {
		ClaudeAiOauth *struct{ AccessToken, RefreshToken string }
	}
	decode(secrets, &credentials)
	if tokens := credentials.ClaudeAiOauth; tokens != nil && strings.TrimSpace(tokens.AccessToken+tokens.RefreshToken) == "" {
		return record.Login{HasCredential: true}, record.Certain
	}
	return login, record.Certain
}

func codexLogin(home string, mayOpenSecrets bool) (record.Login, record.Doubt) {
	secrets := filepath.Join(home, ".codex", "auth.json")
	switch {
	case !exists(secrets):
		return record.Login{}, record.Certain
	case !mayOpenSecrets:
		return record.Login{HasCredential: true}, record.MayBeAnyone
	}
	var auth struct {
		Tokens struct {
			ID     string `json:"id_token"`
			Access string `json:"access_token"`
		}
	}
	decode(secrets, &auth)
	var claims struct {
		Email string
		Auth  struct {
			Account       string `json:"chatgpt_account_id"`
			User          string `json:"chatgpt_user_id"`
			OtherUser     string `json:"user_id"`
			Organizations []struct{ ID string }
		} `json:"https://api.openai.com/auth"`
	}
	if parts := strings.Split(cmp.Or(auth.Tokens.ID, auth.Tokens.Access), "."); len(parts) > 1 {
		payload, _ := base64.RawURLEncoding.DecodeString(strings.TrimRight(parts[1], "="))
		_ = json.Unmarshal(payload, &claims) // A token without claims is no identity.
	}
	organization := ""
	if len(claims.Auth.Organizations) > 0 {
		organization = claims.Auth.Organizations[0].ID
	}
	return record.Login{HasCredential: true, Email: claims.Email, AccountKey: accountKey("codex",
		[2]string{"account", claims.Auth.Account}, [2]string{"user", cmp.Or(claims.Auth.User, claims.Auth.OtherUser)}, [2]string{"org", organization},
	)}, record.Certain
}
