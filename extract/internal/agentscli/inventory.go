package agentscli

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	json "github.com/goccy/go-json"

	"astore/extract/internal/source"
	"astore/extract/record"
)

// Survey says how to take inventory.
type Survey struct {
	Home source.Home
	// Host is empty for this machine. Another's processes cannot be seen.
	Host string
	// Harnesses limits the survey, if any are named.
	Harnesses       []string
	ReadCredentials bool
	// IsAlive reports whether a process exists.
	IsAlive func(pid int) bool
}

// visit is a survey under way.
type visit struct {
	Survey
	layout
	found    record.Installations
	indexed  []indexedSession
	commands *commandLines
}

// Take takes inventory. It changes nothing.
func (s Survey) Take() record.Installations {
	v := &visit{Survey: s, layout: layoutOf(s.Home)}
	index := cmp.Or(s.Home.Var("AGENTS_SESSIONS_DB"), v.index())
	var err error
	if v.indexed, err = v.readIndex(index); err != nil {
		v.unreadable(index, err)
	}
	settings := v.readSettings()
	for _, dir := range foldersAt(v.history("versions"), 1) {
		name := filepath.Base(dir)
		if len(s.Harnesses) > 0 && !slices.Contains(s.Harnesses, name) {
			continue
		}
		harness := record.Harness{
			Name: name, Default: settings.defaultOf(name), Accounts: v.accountsOf(&settings, name),
			SlotsDir: v.history("accounts", name), TrashDir: v.history("trash", "versions", name),
		}
		for _, installed := range foldersAt(dir, 1) {
			harness.Installations = append(harness.Installations, v.installation(name, installed))
		}
		if len(harness.Installations) > 0 {
			v.found.Harnesses = append(v.found.Harnesses, harness)
		}
	}
	names, _ := fs.Glob(os.DirFS(v.history("accounts")), manifestPattern)
	for _, name := range names {
		// A manifest that cannot be read is a problem of `run`, and does not bear on a new plan.
		data, _ := source.ReadSmall(v.history("accounts", name))
		if migration, err := v.parseManifest(data, v.indexed); err == nil {
			migration.Path = v.history("accounts", name)
			v.found.Migrations = append(v.found.Migrations, migration)
		}
	}
	return v.found
}

func (v *visit) unreadable(path string, err error) {
	v.found.Faults = append(v.found.Faults, record.AccountFinding{Code: "unreadable_state", File: path, Message: path + " " + source.FaultOf(err).Message})
}

func (v *visit) installation(harness, dir string) record.Installation {
	in := record.Installation{
		Label: filepath.Base(dir), Dir: dir, Home: filepath.Join(dir, "home"), Isolated: exists(filepath.Join(dir, ".isolated")),
		Login: record.Login{HasCredential: true}, Doubt: record.MayBeAnyone,
	}
	var isValid bool
	if in.Release, isValid = releaseOf(dir); !isValid {
		name := harness + "@" + in.Label
		v.found.Faults = append(v.found.Faults, record.AccountFinding{
			Code: "corrupt_installation", Installation: name, Message: "installation.json of " + name + " is invalid, or of a later schema",
		})
	}
	// The rules of other harnesses are not known, so neither are their logins.
	rules, isKnown := harnesses[harness]
	if isKnown {
		in.Login, in.Doubt = rules.login(in.Home, v.ReadCredentials)
	}
	in.HasBinary = hasBinary(dir, rules.npmPackage, harness)
	for _, session := range v.indexed {
		if strings.HasPrefix(session.path, in.Home) {
			in.Sessions++
		}
	}
	leases := leasesOf(dir)
	if in.HasLease = len(leases) > 0; v.Host == "" {
		in.Busy = new(v.isBusy(dir, leases))
	}
	return in
}

func releaseOf(dir string) (release string, isValid bool) {
	data, err := source.ReadSmall(filepath.Join(dir, "installation.json"))
	if errors.Is(err, fs.ErrNotExist) {
		return filepath.Base(dir), true
	}
	var file struct {
		Schema                                                 *float64
		ID, Agent, Label, ReleaseVersion, CreatedAt, UpdatedAt string
		History                                                []struct{ ReleaseVersion, At string }
		UpdatePolicy                                           *string
	}
	if err != nil || json.Unmarshal(data, &file) != nil || file.Schema == nil || *file.Schema > 1 || len(file.History) == 0 {
		return "", false
	}
	required := []string{file.ID, file.Agent, file.Label, file.ReleaseVersion, file.CreatedAt, file.UpdatedAt}
	for _, entry := range file.History {
		required = append(required, entry.ReleaseVersion, entry.At)
	}
	hasPolicy := file.UpdatePolicy == nil || *file.UpdatePolicy == "latest" || *file.UpdatePolicy == "pinned"
	return file.ReleaseVersion, hasPolicy && !slices.Contains(required, "")
}

func hasBinary(dir, npmPackage, command string) bool {
	packageDir := filepath.Join(dir, "node_modules", npmPackage)
	var manifest struct{ Bin json.RawMessage }
	if data, err := source.ReadSmall(filepath.Join(packageDir, "package.json")); err == nil && json.Unmarshal(data, &manifest) == nil {
		// bin is one path, or one per command.
		var target string
		var targets map[string]string
		if json.Unmarshal(manifest.Bin, &target) != nil && json.Unmarshal(manifest.Bin, &targets) == nil && len(targets) > 0 {
			target = cmp.Or(targets[command], targets[slices.Min(slices.Collect(maps.Keys(targets)))])
		}
		if target != "" {
			return exists(filepath.Join(packageDir, target))
		}
	}
	return exists(filepath.Join(dir, "node_modules", ".bin", command))
}
