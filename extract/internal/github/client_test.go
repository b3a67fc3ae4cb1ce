package github

import (
	"strings"
	"testing"
)

func TestCheckAddress(t *testing.T) {
	for address, isAllowed := range map[string]bool{
		PublicAPI: true, "http://127.0.0.1:8080": true, "http://localhost/api/v3": true,
		"http://example.com": false, "https://me:pw@example.com": false, "example.com": false,
	} {
		if err := CheckAddress(address); (err == nil) != isAllowed {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func FuzzParseRepository(f *testing.F) {
	f.Add(`{"id":7,"full_name":"a/b","parent":{"full_name":"c/b"},"pushed_at":null}`)
	f.Add(`{"message":"Not Found"}`)
	f.Fuzz(func(t *testing.T, body string) {
		if repository, err := parseRepository([]byte(body)); err == nil && (repository.ID == 0 || !strings.HasSuffix(repository.URL, repository.FullName)) {
			t.Errorf("%+v was accepted", repository)
		}
	})
}
