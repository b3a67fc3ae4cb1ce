package load

import (
	"errors"
	"reflect"
	"slices"

	"astore/extract/record"
	"astore/transform"
)

// Intake says what has been let into a store, and kept out of it.
type Intake struct {
	StoreID    string     `db:"store_id"`
	Exclusions record.Key `db:"exclusions"`
	Imports    []Imported `db:"imports"`
}

// Imported is what a store has taken from one host's exports.
type Imported struct {
	// Host is empty for an export of this machine that was restored.
	Host    string   `json:"host"`
	Folders []string `json:"folders"`
	// Manifests are the checksums of the last few that were merged.
	Manifests []string `json:"manifests"`
	// ExportedAt and Parts are those of the latest export.
	ExportedAt record.Time `json:"exportedAt"`
	Parts      []string    `json:"parts"`
}

const intakeTable = "internal.intake"

// ReadIntake gives the store's intake.
func (s *Store) ReadIntake() (Intake, error) {
	var rows []Intake
	if err := s.conn.Select(&rows, "SELECT * FROM "+intakeTable); err != nil {
		return Intake{}, err
	}
	if len(rows) != 1 {
		return Intake{}, errors.New("the store is damaged: " + intakeTable + " must have one row")
	}
	return rows[0], nil
}

// SetExclusions records which folders are excluded, and drops the tombstones that followed from
// others. It reports whether there were others.
func (u *Update) SetExclusions(inventory *transform.Inventory, exclusions record.Key) (wereOther bool, err error) {
	intake, err := u.ReadIntake()
	if err != nil || intake.Exclusions == exclusions {
		return false, u.failure(err)
	}
	inventory.Tombstones = slices.DeleteFunc(slices.Clone(inventory.Tombstones), func(t record.Tombstone) bool { return t.Excluded })
	return intake.Exclusions != 0, u.saveIntake(intake.Excluding(exclusions))
}

func (u *Update) saveIntake(intake Intake) error {
	return u.failure(table{name: intakeTable, rows: reflect.ValueOf([]Intake{intake})}.replace(u.conn))
}

// Excluding gives the intake under other exclusions. What the old ones kept out of an export may
// now be wanted, so every export counts as new.
func (i Intake) Excluding(exclusions record.Key) Intake {
	if exclusions == i.Exclusions {
		return i
	}
	i.Exclusions, i.Imports = exclusions, slices.Clone(i.Imports)
	for at := range i.Imports {
		i.Imports[at].Manifests, i.Imports[at].Parts = nil, nil
	}
	return i
}

// ImportedHosts lists the other machines whose exports were merged.
func (i *Intake) ImportedHosts() (hosts []string) {
	for _, imported := range i.Imports {
		if imported.Host != "" {
			hosts = append(hosts, imported.Host)
		}
	}
	return hosts
}

func (i *Intake) hasMerged(host, manifest string) bool {
	return slices.ContainsFunc(i.Imports, func(imported Imported) bool {
		return imported.Host == host && slices.Contains(imported.Manifests, manifest)
	})
}

// of gives a host's entry, adding one if there is none.
func (i *Intake) of(host string) *Imported {
	at := slices.IndexFunc(i.Imports, func(imported Imported) bool { return imported.Host == host })
	if at < 0 {
		at, i.Imports = len(i.Imports), append(i.Imports, Imported{Host: host})
	}
	return &i.Imports[at]
}
