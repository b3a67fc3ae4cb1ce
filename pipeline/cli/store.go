package cli

import (
	"errors"
	"strings"

	"astore/load/storedir"
	"astore/pipeline"
	"astore/reports/render"
)

// waitForLock takes the store's lock, after any runs that came first.
func waitForLock(in *invocation) (*storedir.Lock, error) {
	lock, err := in.settings.Dir.Lock(in.ctx, false)
	if errors.Is(err, storedir.ErrBusy) {
		in.warn("Waiting for another astore that is writing the store")
		return in.settings.Dir.Lock(in.ctx, true)
	}
	return lock, err
}

// refresh brings the store up to date, with a progress bar on a terminal. The caller closes the result.
func refresh(in *invocation, lock *storedir.Lock, options pipeline.Options) (*pipeline.Result, error) {
	if options.Progress == nil {
		options.Progress = progressBar(in)
	}
	options.Alert = in.alert
	result, err := pipeline.Refresh(in.ctx, lock, in.settings, options)
	if err != nil {
		return nil, err
	}
	alertExposed(in, result.Exposed)
	if in.flags.Changed("host") && in.settings.Scope.Host == "" && in.settings.Host != result.Info.Host {
		in.warn("This machine is still called %s: --host renames it only with commands such as run and export. "+
			"To see each host's share, use --by host.", result.Info.Host)
	}
	return result, nil
}

// migrate opens the store without reading any file. The caller closes the result.
func migrate(in *invocation, lock *storedir.Lock) (*pipeline.Result, error) {
	result, err := pipeline.Migrate(in.ctx, lock, in.settings, in.alert)
	if err == nil {
		alertExposed(in, result.Exposed)
	}
	return result, err
}

func alertExposed(in *invocation, paths []string) {
	if len(paths) > 0 {
		in.alert("An earlier astore kept what may be a secret, in a git remote or a tool's name. The store is clean now. "+
			"Delete these, or export to them again with this version: %s", strings.Join(paths, ", "))
	}
}

// lockedWork is work that writes, and so needs the lock as well as the store.
type lockedWork func(*storedir.Lock, *pipeline.Result) error

// withRefreshed waits for the lock, brings the store up to date, and does some work under the lock.
func withRefreshed(in *invocation, options pipeline.Options, work lockedWork) error {
	lock, err := waitForLock(in)
	if err != nil {
		return err
	}
	defer lock.Unlock()
	result, err := refresh(in, lock, options)
	if err != nil {
		return err
	}
	defer result.Close()
	return work(lock, result)
}

// withUnrefreshed is withRefreshed for --no-refresh. It fails if there is no store.
func withUnrefreshed(in *invocation, work lockedWork) error {
	last, err := openUnrefreshed(in)
	if err != nil {
		return err
	}
	last.Close()
	lock, err := waitForLock(in)
	if err != nil {
		return err
	}
	defer lock.Unlock()
	// A run may have replaced the store while this one waited.
	result, err := migrate(in, lock)
	if err != nil {
		return err
	}
	defer result.Close()
	return work(lock, result)
}

// openRefreshed returns the store, brought up to date. It does not wait for a run if there is a store to read.
func openRefreshed(in *invocation) (*pipeline.Snapshot, error) {
	return openRefreshedWith(in, pipeline.Options{KeepViews: true})
}

func openRefreshedWith(in *invocation, options pipeline.Options) (*pipeline.Snapshot, error) {
	lock, err := in.settings.Dir.Lock(in.ctx, false)
	if errors.Is(err, storedir.ErrBusy) {
		last, openErr := pipeline.Open(in.settings.Dir)
		if openErr != nil {
			return nil, openErr
		}
		if last.IsReadable() {
			updated := last.Info.UpdatedAt.In(in.settings.Zone).Format(render.MinuteLayout)
			in.warn("A run is in progress, so this answer is from the store of %s.", updated)
			return last, nil
		}
		last.Close()
		lock, err = waitForLock(in)
	}
	if err != nil {
		return nil, err
	}
	defer lock.Unlock()
	result, err := refresh(in, lock, options)
	if err != nil {
		return nil, err
	}
	if counts, err := result.Counts(); err == nil && counts.Sessions == 0 && in.command.group != groupAgents {
		explainEmpty(in, result.Scan)
	}
	return result.Snapshot, nil
}

// openUnrefreshed returns the store as it is, but for migrating an outdated one.
func openUnrefreshed(in *invocation) (*pipeline.Snapshot, error) {
	last, err := pipeline.Open(in.settings.Dir)
	if err != nil || last.IsReadable() {
		return last, err
	}
	if !last.Exists() {
		return nil, noStoreError(in.settings.Dir)
	}
	last.Close()
	lock, err := waitForLock(in)
	if err != nil {
		return nil, err
	}
	defer lock.Unlock()
	result, err := migrate(in, lock)
	if err != nil {
		return nil, err
	}
	return result.Snapshot, nil
}
