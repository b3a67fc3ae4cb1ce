package agentscli

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"astore/extract/internal/source"
	"astore/extract/record"
)

// settingsFile is what is read of each of agents-cli's settings files. JSON is YAML too.
type settingsFile struct {
	Agents   map[string]string `yaml:"agents"`
	Accounts struct {
		Native map[string]nativeAccount `yaml:"native"`
		Homes  map[string]string        `yaml:"homes"`
		Slots  map[string]struct {
			SlotDir string `yaml:"slotDir"`
		} `yaml:"slots"`
	} `yaml:"accounts"`
}

type nativeAccount struct {
	Agent       string `yaml:"agent"`
	IdentityKey string `yaml:"identityKey"`
}

type settings struct{ pins, user, system, device settingsFile }

func (v *visit) readSettings() (s settings) {
	pinsDir := cmp.Or(v.Home.Var("AGENTS_DEVICES_DIR"), v.history("devices"))
	machine := v.machine(pinsDir)
	for _, file := range []struct {
		path string
		into *settingsFile
	}{
		{filepath.Join(pinsDir, "pins-"+machine+".json"), &s.pins}, {v.path("agents.yaml"), &s.user},
		{v.path(".system", "agents.yaml"), &s.system}, {v.path("devices", machine, "agents.yaml"), &s.device},
	} {
		data, err := source.ReadSmall(file.path)
		if err == nil && yaml.Unmarshal(data, file.into) != nil {
			err = source.Fault{Message: "is not in the form that agents-cli writes"}
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			v.unreadable(file.path, err)
		}
	}
	return s
}

var outsideMachineName = regexp.MustCompile(`[^a-z0-9_-]`)

// machine names the device whose files apply. A copied home that has only one device's uses those.
func (v *visit) machine(pinsDir string) string {
	hostname, _ := os.Hostname()
	name, _, _ := strings.Cut(cmp.Or(v.Host, v.Home.Env["AGENTS_SYNC_MACHINE_ID"], hostname), ".")
	name = outsideMachineName.ReplaceAllString(strings.ToLower(strings.TrimSpace(name)), "-")
	known := map[string]bool{}
	for _, dir := range foldersAt(v.path("devices"), 1) {
		known[filepath.Base(dir)] = true
	}
	pins, _ := fs.Glob(os.DirFS(pinsDir), "pins-*.json")
	for _, file := range pins {
		known[strings.TrimSuffix(strings.TrimPrefix(file, "pins-"), ".json")] = true
	}
	if len(known) == 1 {
		return slices.Collect(maps.Keys(known))[0]
	}
	return name
}

func (s *settings) defaultOf(harness string) string {
	return cmp.Or(s.pins.Agents[harness], s.user.Agents[harness], s.system.Agents[harness], s.device.Agents[harness])
}

func (v *visit) accountsOf(s *settings, harness string) (accounts []record.Account) {
	native := map[string]nativeAccount{}
	maps.Copy(native, s.user.Accounts.Native)
	maps.Copy(native, s.device.Accounts.Native)
	for _, id := range slices.Sorted(maps.Keys(native)) {
		if native[id].Agent != harness {
			continue
		}
		inSlot, _ := os.ReadDir(cmp.Or(v.local(s.device.Accounts.Slots[id].SlotDir), v.history("accounts", harness, id)))
		accounts = append(accounts, record.Account{
			ID: id, IdentityKey: native[id].IdentityKey, Label: s.device.Accounts.Homes[id], SlotOccupied: len(inSlot) > 0,
		})
	}
	return accounts
}
