package parquet

import (
	"slices"

	"astore/extract/record"
	"astore/load/store"
	"astore/load/storedir"
)

// Home is the home that is read. An export is of the same one if it has its id or one of its files.
type Home interface {
	HomeID() string
	IsFileOfHome(file *record.File) bool
}

// mayReplace reports whether a store has all that a shard holds. m is the shard's manifest, or nil if
// reading it failed with readErr. storedHost is as files record it.
func (s shard) mayReplace(dir storedir.Dir, state store.ImportState, storedHost string, m *manifest, readErr error) bool {
	if m != nil {
		return state.HasWritten(m.checksum) || state.HasMerged(storedHost, m.checksum)
	}
	if code := codeOf(readErr); code != codeIncomplete && code != codeDamaged {
		return false
	}
	// Only the folder's record can tell whose the files are. That of a first export that was killed has
	// no manifest.
	last := dir.FindExport(s.dir, s.host)
	return last.StoreID == state.StoreID && (last.Manifest == "" || state.HasWritten(last.Manifest))
}

// isKnownStore reports whether an id is this store's, or that of one whose export of a host it has merged.
// A backup of a store has its id, and so has a clone.
func isKnownStore(state store.ImportState, storedHost, id string) bool {
	return id == state.StoreID || slices.Contains(state.Find(storedHost).StoreIDs, id)
}

// errForeignPartial is the fault of a partial export under this machine's name that this store did not write.
// A new store must not replace it unasked even on the same machine, or its readers would lose history.
var errForeignPartial = faultf(codeForeign, "another store has written a partial export under this machine's name. "+
	"If that is another machine's, give this one a name of its own with --host. "+
	"If it is this machine's, replace it with `astore export --adopt` and the same projects, "+
	"which withdraws all that this store lacks")

// checkOwner fails unless an export under this machine's name provably is this machine's. Two people
// can have one host name, and neither may take in the other's history unasked.
func (s *source) checkOwner(dir storedir.Dir, state store.ImportState, home Home) error {
	isOwn, err := s.isOwn(dir, state, home)
	if err != nil || isOwn {
		return err
	}
	return faultf(codeForeign, "it has this machine's name, but nothing shows that this machine wrote it. "+
		"If it is another machine's, give this one a name of its own with --host. "+
		"If it is this machine's, take it in with `astore import --adopt %s`", s.dir)
}

func (s *source) isOwn(dir storedir.Dir, state store.ImportState, home Home) (bool, error) {
	storeID := s.manifest.StoreID
	wasHere := slices.ContainsFunc(dir.Exports(), func(export storedir.Export) bool { return export.StoreID == storeID })
	if storeID != "" && (wasHere || isKnownStore(state, s.storedHost, storeID)) {
		return true, nil
	}
	// An id comes first, because an export also lists the files of a home that it has adopted.
	if s.manifest.HomeID != "" {
		return s.manifest.HomeID == home.HomeID(), nil
	}
	files, err := s.readFiles()
	return slices.ContainsFunc(files, func(file record.File) bool { return home.IsFileOfHome(&file) }), err
}
