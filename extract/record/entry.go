package record

// IsScripted reports whether an entry point means that a program started the client, and not a person.
func IsScripted(entry string) bool {
	switch entry {
	case "sdk-cli", "sdk-ts", "sdk-py": // `claude -p`, and Claude's Agent SDK.
		return true
	case "codex_exec", "exec", "codex_sdk_ts": // `codex exec`, and Codex's SDK.
		return true
	case "cron": // Hermes's scheduler.
		return true
	}
	return false
}
