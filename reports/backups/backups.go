// Package backups takes what was found of the store, the earlier stores and this host's exports, and
// returns their list, with those chosen that a restore merges. It opens no file itself.
package backups

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"astore/extract/record"
	"astore/load/backup"
	"astore/load/encode"
)

// State is what reading a file whole has shown.
type State string

// The states.
const (
	Sound   State = "sound"
	Missing State = "missing"
	Damaged State = "damaged"
	// Unreadable is a file that may be sound, such as one of a newer version or of another user.
	Unreadable State = "unreadable"
	// Unchecked is an export, which is checked when it is merged.
	Unchecked State = "unchecked"
)

// Kind is a backup's slot, or one of the constants.
type Kind string

// The kinds that are no slot.
const (
	PreMigration Kind = "pre-migration"
	Export       Kind = "export"
	// Named is a store from elsewhere, whose path a person gave.
	Named Kind = "file"
)

// File describes a store's file, or an export's folder. What is not known is null.
type File struct {
	Path          string          `json:"path"`
	State         State           `json:"state"`
	Fault         encode.Nullable `json:"fault"`
	Size          *int64          `json:"size"`
	UpdatedAt     record.Time     `json:"updatedAt"`
	Host          encode.Nullable `json:"host"`
	SchemaVersion *int32          `json:"schemaVersion"`
	Sessions      *int64          `json:"sessions"`
	Events        *int64          `json:"events"`
}

// Source is something that can be merged into the store.
type Source struct {
	Kind Kind `json:"kind"`
	File
	IsChosen bool `json:"chosen"`
	// Backup is nil unless the source lies in the folder of earlier stores.
	Backup *backup.Backup `json:"-"`
}

// IsUnmerged reports whether the source may have history that the store lacks, and is held for that.
func (s Source) IsUnmerged() bool { return s.Kind == Kind(backup.Unmerged) }

// Report is the store, and what can restore it.
type Report struct {
	// Done means that the chosen sources were merged, and Store is the result.
	Done  bool `json:"done"`
	Store File `json:"store"`
	// Sources has the earlier stores, the newest first, and then the exports.
	Sources []Source `json:"sources"`
	// SetAside are the damaged stores that restores have replaced.
	SetAside []string `json:"setAside"`

	zone *time.Location
}

// New returns a report in which nothing is chosen yet.
func New(present File, sources []Source, setAside []string, zone *time.Location) *Report {
	return &Report{Store: present, Sources: encode.List(sources), SetAside: encode.List(setAside), zone: zone}
}

// StoredHost returns the name of this machine in the store, or else in the newest earlier one.
func (r *Report) StoredHost() string {
	host := r.Store.Host
	for i := 0; host == "" && i < len(r.Sources); i++ {
		host = r.Sources[i].Host
	}
	return string(host)
}

// Chosen returns the sources that a restore merges.
func (r *Report) Chosen() []Source {
	return slices.DeleteFunc(slices.Clone(r.Sources), func(s Source) bool { return !s.IsChosen })
}

// ChooseBest chooses every sound backup that may have history which the store lacks. A store is all that
// its own backups were and more, so of those the newest is enough. An export is the last resort.
func (r *Report) ChooseBest() {
	isSound := r.Store.State == Sound
	for i := range r.Sources {
		source := &r.Sources[i]
		isNewer := isSound && source.Backup != nil && source.Backup.Time > r.Store.UpdatedAt
		source.IsChosen = source.State == Sound && (source.IsUnmerged() || isNewer)
	}
	if !isSound || len(r.Chosen()) == 0 {
		r.chooseFirst(func(s Source) bool { return s.State == Sound && !s.IsUnmerged() })
	}
	if len(r.Chosen()) == 0 {
		r.chooseFirst(func(s Source) bool { return s.Kind == Export })
	}
}

// ChooseNamed chooses the first source with a kind, a file name or a path, and reports whether there is one.
func (r *Report) ChooseNamed(name, path string) bool {
	return r.chooseFirst(func(s Source) bool { return s.Kind == Kind(name) || filepath.Base(s.Path) == name || s.Path == path })
}

func (r *Report) chooseFirst(matches func(Source) bool) bool {
	at := slices.IndexFunc(r.Sources, matches)
	if at >= 0 {
		r.Sources[at].IsChosen = true
	}
	return at >= 0
}

// Refusal returns the reason for which the chosen sources cannot be merged, if there is one.
func (r *Report) Refusal() error {
	chosen := r.Chosen()
	switch {
	case r.Store.State == Unreadable:
		return fmt.Errorf("%s; nothing was changed", r.Store.Fault)
	case len(chosen) == 0 && r.Store.State == Damaged:
		return fmt.Errorf("there is nothing to restore from; name a copy or an export, or move %s aside to start a new store", r.Store.Path)
	case len(chosen) == 0:
		return fmt.Errorf("there is nothing to restore %s from; name a copy of it or an export", r.Store.Path)
	case chosen[0].Fault != "":
		return fmt.Errorf("%s is %s, so nothing was changed: %s", chosen[0].Path, chosen[0].State, chosen[0].Fault)
	}
	return nil
}
