package record

// Entry is something that lies below a folder, whether or not astore reads it.
type Entry struct {
	Path string
	Size int64
	// Fault says why it is no readable, regular file. It is empty for one that is.
	Fault string
}

// FileTimes is what the file system and a session file's name say about its age.
type FileTimes struct {
	Exists bool
	// Born is unknown on file systems that do not keep it.
	Born, Changed, Modified Time
	// Named is the last time in the name, and Copied the time of a move, where the name has that.
	Named, Copied Time
}

// ArchiveFolder describes one provider's folder in an archive.
type ArchiveFolder struct {
	Provider, Root, Strategy string
	Exists                   bool
	Files                    int
	Bytes                    int64
	// Extensions counts the files by extension.
	Extensions map[string]int
	Samples    []FileSample
	// Faults name what could not be looked into.
	Faults []string
}

// FileSample is the shape of one file: the names of its fields, and none of their values.
type FileSample struct {
	// Path is relative to the archive.
	Path   string
	Size   int64
	SHA256 string
	// Kind is jsonl, json, sqlite, html, markdown or other.
	Kind      string
	Parseable bool
	Rows      int
	// Keys are dotted paths, in the order met. The four lists after it are picked from them.
	Keys, TimeKeys, CwdKeys, TitleKeys, ModelKeys []string
	Notes                                         []string
}
