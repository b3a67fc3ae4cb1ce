package output

import (
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"astore/load/encode"
	"astore/load/storedir"
	"astore/transform/ledger"
)

// Writer writes outputs from one revision of the store. Stage makes their files under temporary
// names, and Commit renames them.
type Writer struct {
	lock        *storedir.Lock
	batch       *storedir.Batch
	inputs      Inputs
	fingerprint string
	// existed has what each output found on the disk.
	existed map[*Output]map[string]bool
	// dropped are the outputs whose files are to be removed.
	dropped []*Output

	mutex sync.Mutex
	paths map[*Output][]string
}

// NewWriter starts to write. The inputs need no ledger yet. Call Discard when done.
func NewWriter(lock *storedir.Lock, inputs *Inputs, revision string) *Writer {
	return &Writer{
		lock:        lock,
		batch:       lock.NewBatch(),
		inputs:      *inputs,
		fingerprint: inputs.fingerprint(revision),
		paths:       map[*Output][]string{},
		existed:     map[*Output]map[string]bool{},
	}
}

// Stale returns the outputs that are not staged yet, and that are missing or older than the store's
// contents, the settings or the day.
func (w *Writer) Stale(outputs []*Output) []*Output {
	if len(outputs) == 0 {
		return nil
	}
	manifest := ReadManifest(w.lock.Dir)
	return slices.DeleteFunc(slices.Clone(outputs), func(o *Output) bool {
		_, isStaged := w.paths[o]
		return isStaged || manifest[o.Name].isCurrent(w.lock.Dir, w.fingerprint)
	})
}

// Stage makes the outputs, in parallel.
func (w *Writer) Stage(from *ledger.Ledger, outputs []*Output) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, o := range outputs {
		w.addPaths(o) // An output without files is recorded too.
		inputs := w.inputs
		inputs.Ledger = from
		inputs.Exists = w.watch(o)
		group.Go(func() error {
			return o.Write(&inputs, func(path string, content encode.Content) error {
				path = absolute(w.lock.Dir, path)
				w.addPaths(o, path)
				return w.batch.Add(path, content)
			})
		})
	}
	return group.Wait()
}

// Drop has Commit remove the files of outputs, wherever they were written.
func (w *Writer) Drop(outputs []*Output) {
	if len(outputs) == 0 {
		return
	}
	manifest := ReadManifest(w.lock.Dir)
	for _, o := range outputs {
		if _, isWritten := manifest[o.Name]; isWritten {
			w.dropped = append(w.dropped, o)
		}
	}
}

// watch returns an output's Inputs.Exists, which looks at each path once and records the answer.
func (w *Writer) watch(o *Output) func(path string) bool {
	answers := map[string]bool{}
	w.existed[o] = answers
	return func(path string) bool {
		answer, isKnown := answers[path]
		if !isKnown {
			answer = exists(path)
			answers[path] = answer
		}
		return answer
	}
}

func (w *Writer) addPaths(o *Output, paths ...string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.paths[o] = append(w.paths[o], paths...)
}

// Commit renames the staged files, removes obsolete ones and saves the manifest. It returns the paths
// that it wrote, in order.
func (w *Writer) Commit() ([]string, error) {
	if len(w.paths)+len(w.dropped) == 0 {
		return nil, nil
	}
	if err := w.batch.CommitInAnyOrder(); err != nil {
		return nil, err
	}
	manifest := ReadManifest(w.lock.Dir)
	for _, o := range w.dropped {
		manifest[o.Name].removeObsolete(w.lock.Dir, Entry{}, CleanEverywhere)
		delete(manifest, o.Name)
	}
	var wrote []string
	for o, paths := range w.paths {
		entry, err := newEntry(w.lock.Dir, w.fingerprint, paths)
		if err != nil {
			return nil, err
		}
		entry.Existed = w.existed[o]
		manifest[o.Name].removeObsolete(w.lock.Dir, entry, o.Cleanup)
		manifest[o.Name] = entry
		wrote = append(wrote, paths...)
	}
	slices.Sort(wrote)
	return wrote, w.lock.WriteFile(w.lock.Path(ManifestName), encode.JSON(manifest))
}

// Discard removes what was staged and not committed.
func (w *Writer) Discard() { w.batch.Discard() }
