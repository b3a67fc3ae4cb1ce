package cli

import (
	"errors"
	"fmt"

	"astore/load/backup"
	"astore/load/store"
	"astore/load/storedir"
	"astore/pipeline"
	"astore/reports/render"
)

// explainDamage returns the store's damage in place of a failure that it caused. Damage shows wherever a
// command first reads the bad block, so all commands share this check.
func explainDamage(in *invocation, failure error) error {
	if in.settings.Dir == "" || !store.MayBeDamage(failure) {
		return failure
	}
	if damage, ok := errors.AsType[*store.DamagedError](store.Verify(in.settings.Dir.StorePath())); ok {
		return damage
	}
	return failure
}

// noStoreError is for a command that was told not to build the store.
func noStoreError(dir storedir.Dir) error {
	if pipeline.HadStore(dir) {
		return fmt.Errorf("there is no store in %s any more: %s is missing; `astore restore` lists what can bring it back",
			dir, storedir.StoreName)
	}
	return fmt.Errorf("there is no store in %s yet; run `astore run`, or leave out --no-refresh", dir)
}

// remindOfUnmerged warns for as long as backups wait for a restore.
func remindOfUnmerged(in *invocation) {
	kept, _ := backup.List(in.settings.Dir) // The refresh has just listed them.
	if unmerged := backup.In(kept, backup.Unmerged); len(unmerged) > 0 {
		in.warn("The store may lack history that is in %s; see `astore restore`.", render.Plural(len(unmerged), "unmerged backup"))
	}
}
