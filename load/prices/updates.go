package prices

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"
	"time"

	json "github.com/goccy/go-json"

	"astore/extract/record"
	"astore/load/encode"
	"astore/load/storedir"
	"astore/transform/pricing"
)

// updatesName is the file, beside the store, that has what updates changed and when.
const updatesName = "price-updates.json"

type updatesFile struct {
	// Source and Date are those of the last update.
	Source string         `json:"source"`
	Date   record.Time    `json:"date"`
	Models pricing.Models `json:"models"`
}

// Open returns the bundled table with the updates that are kept in a store's folder.
func Open(dir storedir.Dir) (*pricing.Table, error) {
	table := Bundled()
	path := dir.Path(updatesName)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return table, nil
	}
	if err != nil {
		return nil, unreadable(path, err)
	}
	var updates updatesFile
	if json.Unmarshal(data, &updates) != nil || !updates.isWhole() {
		return nil, fmt.Errorf("%s is damaged; restore it, or delete it to go back to the bundled prices", path)
	}
	table.Updates = pricing.List{Source: updates.Source, Date: updates.Date, Catalog: updates.Models}
	table.Digest = table.Digest.With(data)
	return table, nil
}

func (f updatesFile) isWhole() bool {
	for _, model := range f.Models {
		for _, price := range model.Prices {
			if len(price.Steps) == 0 {
				return false
			}
		}
	}
	return f.Date != 0
}

// Update keeps the prices that differ from those in force, and returns the changes. They apply from
// the start of the day, in the zone of now.
func Update(lock *storedir.Lock, dir storedir.Dir, current Current, now time.Time) ([]pricing.Change, error) {
	table, err := Open(dir)
	if err != nil {
		return nil, err
	}
	year, month, day := now.Date()
	models, changes := table.Update(current.Models, record.TimeOf(time.Date(year, month, day, 0, 0, 0, 0, now.Location())))
	updates := updatesFile{
		Source: current.Source,
		// Like the bundled table's, this date is a calendar day, and is shown in UTC.
		Date:   record.TimeOf(time.Date(year, month, day, 0, 0, 0, 0, time.UTC)),
		Models: models,
	}
	// It is not indented, since every command reads it.
	data, err := json.Marshal(updates)
	if err != nil {
		return nil, err
	}
	return changes, lock.WriteFile(dir.Path(updatesName), encode.Text(data))
}
