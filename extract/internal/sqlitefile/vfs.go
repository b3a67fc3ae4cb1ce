package sqlitefile

/*
// The head of sqlite3_vfs, whose layout SQLite promises to keep. The driver links the functions in.
typedef struct vfs vfs;
struct vfs {
	int version, fileSize, maxPath;
	vfs *next;
	const char *name;
	void *data;
	int (*open)(vfs *, const char *, void *, int, int *);
	int (*remove)(vfs *, const char *, int);
	void (*others[14])(void);
};
vfs *sqlite3_vfs_find(const char *);
int sqlite3_vfs_register(vfs *, int);

enum { READONLY = 0x1, DELETE_ON_CLOSE = 0x8, URI = 0x40, MAIN_DB = 0x100, SUPER_JOURNAL = 0x4000 };

// LOCKLESS names the system's own file layer that takes no locks.
#ifdef _WIN32
#define LOCKLESS "win32-longpath-none"
#else
#define LOCKLESS "unix-none"
#endif

static vfs *lockless, readOnly;

static int openReadOnly(vfs *self, const char *name, void *file, int flags, int *used) {
	if (flags & MAIN_DB) {
		flags = MAIN_DB | READONLY | (flags & URI);
	} else if (!(flags & DELETE_ON_CLOSE)) {
		// Under its own type, a log would have its owner set when root opens it.
		flags = SUPER_JOURNAL | READONLY;
	}
	return lockless->open(lockless, name, file, flags, used);
}

static int keep(vfs *self, const char *name, int sync) { return 0; }

static void registerReadOnly(void) {
	lockless = sqlite3_vfs_find(LOCKLESS);
	if (lockless) {
		readOnly = *lockless;
		readOnly.name = "read-only";
		readOnly.open = openReadOnly;
		readOnly.remove = keep;
		sqlite3_vfs_register(&readOnly, 0);
	}
}
*/
import "C"

import "sync"

// readOnlyVFS names a file layer that cannot lock, create, write or delete. mode=ro is not enough:
// with it SQLite still creates a missing log, and on closing deletes one that has no pages.
var readOnlyVFS = sync.OnceValue(func() string {
	C.registerReadOnly()
	return "read-only"
})
