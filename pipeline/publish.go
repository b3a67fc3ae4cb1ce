package pipeline

import (
	"context"

	"astore/load/output"
	"astore/load/store"
	"astore/load/storedir"
	"astore/pipeline/config"
)

// publish writes the outputs that are stale, and this host's export into the sync folder.
func publish(ctx context.Context, j job, c *committed) (*Result, error) {
	defer c.writer.Discard()
	result := c.result
	c.writer.Drop(c.writer.Stale(j.Skipped))
	var err error
	result.Wrote, err = write(c.writer, j.settings, result.Snapshot, c.writer.Stale(j.Outputs))
	if err == nil && j.Sync {
		result.Exported, err = exportToSync(ctx, j, result)
	}
	if err != nil {
		result.Close()
		return nil, err
	}
	return result, nil
}

// WriteOutput writes an output from a snapshot, stale or not, and returns the paths of its files.
func WriteOutput(lock *storedir.Lock, settings *config.Settings, from *Snapshot, o *output.Output) ([]string, error) {
	writer := newWriter(lock, settings, from.Info)
	defer writer.Discard()
	return write(writer, settings, from, []*output.Output{o})
}

func newWriter(lock *storedir.Lock, settings *config.Settings, info store.Info) *output.Writer {
	inputs := settings.Inputs(nil)
	inputs.Host = info.Host
	return output.NewWriter(lock, inputs, info.Revision)
}

// write adds outputs to those that the writer holds, and commits them all.
func write(writer *output.Writer, settings *config.Settings, from *Snapshot, outputs []*output.Output) ([]string, error) {
	if len(outputs) > 0 {
		whole, err := from.TimedLedger(settings.Idle)
		if err != nil {
			return nil, err
		}
		if err := writer.Stage(whole, outputs); err != nil {
			return nil, err
		}
	}
	return writer.Commit()
}
