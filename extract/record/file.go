package record

// RootKind says what sort of place a file was found in.
type RootKind string

// The kinds of root, from the one that a client works in to the ones that hold copies.
const (
	Live    RootKind = "live"
	Archive RootKind = "archive"
	Backup  RootKind = "backup"
)

// Stamp is what a stat call shows of a file, and of the small files that are read with it.
type Stamp struct {
	Size int64 `db:"size"`
	// Modified and Changed are mtime and ctime, in nanoseconds since the epoch.
	Modified   int64 `db:"modified_ns"`
	Changed    int64 `db:"changed_ns"`
	Inode      int64 `db:"inode"`
	Companions Key   `db:"companions"`
}

// ModifiedAt is the modification time, to the millisecond.
func (s Stamp) ModifiedAt() Time { return Time(s.Modified / 1e6) }

// File is one source file and how far it has been read.
type File struct {
	Key Key `db:"key"`
	// Host is empty for this machine, whose name is a setting and may change.
	Host     string   `db:"host"`
	Path     string   `db:"path"`
	Root     string   `db:"root"`
	RootKind RootKind `db:"root_kind"`
	// Format is empty for a file that no format recognised.
	Format string `db:"format"`
	// Reader is a hash of the parser versions and options that the file was read with.
	Reader Key `db:"reader"`
	Stamp
	Present bool `db:"present"`
	// Unreadable marks a file whose last reading failed, so that it is tried again.
	Unreadable bool `db:"unreadable"`
	// HasUnreadTail marks a file that ends in a row that is not complete. That is no problem, but the
	// file holds something that the store does not.
	HasUnreadTail bool   `db:"has_unread_tail"`
	Pass          int32  `db:"pass"`
	Lines         int32  `db:"line_count"`
	SHA256        string `db:"sha256"`
	// Cursor is extract's own note of where to go on. It holds offsets, hashes and ids.
	Cursor string `db:"cursor"`
}

// FileKey identifies a path on a host.
func FileKey(host, path string) Key { return NewKey("file").WithString(host).WithString(path) }

// Problem is something that could not be read. Its message never quotes the input.
type Problem struct {
	// File is zero for a problem met while looking for files, or while deriving.
	File Key    `db:"file_key" json:"-"`
	Path string `db:"path" json:"path"`
	// Line is the physical line, from 1, or 0 when the problem concerns the whole file.
	Line    int32  `db:"line" json:"line"`
	Code    string `db:"code" json:"code"`
	Message string `db:"message" json:"message"`
}

// FileResult is the outcome of reading one file, apart from its Rows.
type FileResult struct {
	File File
	// Continued marks a reading that went on from the cursor, so that earlier problems stand.
	Continued bool
	// Failed marks a reading that gave nothing, so that earlier rows and sidecar records stand.
	Failed bool
	// NoSession marks a file that is no session, such as a log that repeats replies. What earlier
	// parser versions recorded for it is withdrawn.
	NoSession    bool
	Observations []Observation
	// Unchanged are the keys of stored observations that the file still holds as they were, and that
	// were not read again. They, and their rows of the last pass, belong to the new pass too.
	Unchanged []Key
	Records   SidecarRecords
	Problems  []Problem
}
