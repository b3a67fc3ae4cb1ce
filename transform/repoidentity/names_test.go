package repoidentity

import "testing"

func TestAllSpellingsOfARemoteAreOneRepository(t *testing.T) {
	for want, remotes := range map[string][]string{
		"github:acme/shop": {
			"git@github.com:Acme/Shop.git", "https://www.github.com/acme/shop/", "ssh://git@ssh.github.com:443/acme/shop.git", "git@github.com-work:acme/shop",
		},
		"git:git.example.com/team/shop": {"git@Git.Example.com:team/shop.git", "ssh://git.example.com:2222/team/shop", "https://git.example.com/team/shop.git/"},
		"path:/srv/shop":                {"/srv/shop.git", "file:///srv/shop/.git"},
	} {
		for _, remote := range remotes {
			if key, name := RepositoryName(remote, "/w/x"); key != want || name != "shop" {
				t.Errorf("%s is %s, %s", remote, key, name)
			}
		}
	}
}
