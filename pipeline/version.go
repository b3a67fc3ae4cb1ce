package pipeline

import (
	"os"
	"runtime/debug"
	"strconv"

	"astore/extract/record"
)

// Version is the program's.
const Version = "0.2.0"

// commit is set by the Makefile, through the linker.
var commit string

// BuiltFrom returns the commit that the program was built from, or "".
func BuiltFrom() string {
	const shortLength = 12
	if info, ok := debug.ReadBuildInfo(); ok && commit == "" {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return setting.Value[:min(len(setting.Value), shortLength)]
			}
		}
	}
	return commit
}

// programHash is a hash of this build. Another build may derive differently, so the first time that
// it meets a store it derives the ledger again.
func programHash() string {
	hash := record.NewKey(Version).WithString(BuiltFrom())
	if path, err := os.Executable(); err == nil {
		if info, err := os.Stat(path); err == nil {
			hash = hash.WithInt(info.Size())
		}
	}
	return strconv.FormatUint(uint64(hash), 16)
}
