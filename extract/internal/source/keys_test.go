package source

import "testing"

func TestIsUniqueID(t *testing.T) {
	for id, want := range map[string]bool{
		"":                                       false,
		"msg_1":                                  false,
		"chatcmpl-123456":                        false,
		"functions.mcp__shelf__count:12":         false,
		"external-import-turn-3":                 false,
		"rs_0a1b2c3d4e5f":                        true,
		"call_abcdefghijklmnopqrstuvwx":          true,
		"msg_000000000000000000000001":           true,
		"01900001-0000-7000-8000-000000000001":   true,
		"01900001-0000-7000-8000-000000000001-2": true,
	} {
		if IsUniqueID([]byte(id)) != want {
			t.Errorf("%q: want %v", id, want)
		}
	}
}
