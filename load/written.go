package load

import (
	"os"
	"path/filepath"

	json "github.com/goccy/go-json"
)

const writtenName = "outputs.json"

// Written records, for each output by name, what it was made from and which files it is. It is
// saved after the files, so a run that dies in between only causes them to be written again.
type Written map[string]WrittenOutput

// WrittenOutput is one output as it was last written.
type WrittenOutput struct {
	// Basis stands for the store's revision, the settings and the day.
	Basis string `json:"basis"`
	// Sizes has each file's size by its path, which is relative if it lies in the store's folder.
	Sizes map[string]int64 `json:"sizes"`
}

// ReadWritten gives the record. A missing or damaged one is empty, which is always safe.
func (d Dir) ReadWritten() Written {
	var written Written
	data, err := os.ReadFile(d.Path(writtenName))
	if err != nil || json.Unmarshal(data, &written) != nil || written == nil {
		return Written{}
	}
	return written
}

// IsCurrent reports whether an output was made from this basis, and all its files are still there.
func (d Dir) IsCurrent(output WrittenOutput, basis string) bool {
	for path, size := range output.Sizes {
		if !filepath.IsAbs(path) {
			path = d.Path(path)
		}
		if info, err := os.Stat(path); err != nil || info.Size() != size {
			return false
		}
	}
	return output.Basis == basis
}

// NoteWritten records an output's new files, and removes those in the store's folder that it no
// longer has.
func (l *Lock) NoteWritten(written Written, name, basis string, paths []string) error {
	output := WrittenOutput{Basis: basis, Sizes: map[string]int64{}}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		if relative, err := filepath.Rel(string(l.Dir), path); err == nil && filepath.IsLocal(relative) {
			path = relative
		}
		output.Sizes[path] = info.Size()
	}
	for path := range written[name].Sizes {
		if _, isKept := output.Sizes[path]; !isKept && filepath.IsLocal(path) {
			_ = os.Remove(l.Path(path)) // It may be gone already.
		}
	}
	written[name] = output
	return nil
}

// SaveWritten saves the record.
func (l *Lock) SaveWritten(written Written) error {
	return l.WriteFile(l.Path(writtenName), JSON(written))
}
