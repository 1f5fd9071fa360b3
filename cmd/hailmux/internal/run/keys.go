package run

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/filelock"
	"github.com/hailmux/hailmux/internal/sys/versioned"
)

const keyVersion = 1

// keyed is what is remembered under one key. Runs with the same key take turns at it.
type keyed[T any] struct {
	Value *T `json:"value"`

	file versioned.File
	lock *os.File
}

func openKeyed[T any](ctx context.Context, dir, key string) (*keyed[T], error) {
	path := filepath.Join(dir, fmt.Sprintf("%x.json", sha256.Sum256([]byte(key))))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock, err := filelock.Wait(ctx, path+".lock")
	if err != nil {
		return nil, why(ctx, err)
	}
	k := &keyed[T]{file: versioned.File{Path: path, Version: keyVersion}, lock: lock}
	if err := k.file.Read(k); err != nil && !errors.Is(err, fs.ErrNotExist) {
		_ = k.Close()
		return nil, fmt.Errorf("cannot read what is remembered for %q; it is damaged or from a newer hailmux: use another key, or remove %s", key, path)
	}
	return k, nil
}

func (k *keyed[T]) store(value *T) error {
	k.Value = value
	return k.file.Write(k)
}

func (k *keyed[T]) Close() error { return k.lock.Close() }

func failed(err error) attempt {
	a := attempt{Outcome: Outcome{Cleanup: nothingStarted}}
	a.Outcome.fail(err)
	return a
}

// atMostOnce gives a repeat of --run-id the outcome of the first.
func (r *runner) atMostOnce(ctx context.Context) attempt {
	if r.RunID == "" {
		return r.continuing(ctx)
	}
	first, err := openKeyed[attempt](ctx, filepath.Join(r.dirs.Data, "runs"), r.RunID)
	if err != nil {
		return failed(err)
	}
	defer first.Close()
	if first.Value != nil && (first.Value.Outcome.Error == nil || !r.RetryFailed) {
		return *first.Value
	}
	// This stands if the run is killed, when nobody knows how far it came.
	if err := first.store(new(failed(api.Errorf(codeExited, "the first run with this id was killed; add --retry-failed to run it again")))); err != nil {
		return failed(err)
	}
	a := r.continuing(ctx)
	a.Outcome.DurationMs = r.report.elapsed()
	outcome := &a
	if a.Outcome.ExitCode() == exitUsage {
		outcome = nil
	}
	if err := first.store(outcome); err != nil {
		r.report.warn(fmt.Sprint("cannot remember this run's outcome: ", err))
	}
	return a
}

// continuing runs the turn in the session that --resume or --conversation names, if any.
func (r *runner) continuing(ctx context.Context) attempt {
	if r.Conversation == "" {
		return r.turn(ctx, api.SessionRef{Host: r.Spec.Host, Agent: r.Spec.Agent, ID: r.Spec.Resume})
	}
	last, err := openKeyed[api.SessionRef](ctx, filepath.Join(r.dirs.Data, "conversations"), r.Conversation)
	if err != nil {
		return failed(err)
	}
	defer last.Close()
	a := attempt{rejected: true}
	switch was := last.Value; {
	case was == nil:
	case was.Host != r.Spec.Host, r.Spec.Agent != "" && was.Agent != r.Spec.Agent:
		r.report.warn(fmt.Sprintf("the conversation %q was with another agent or host, so it starts afresh", r.Conversation))
	default:
		if a = r.turn(ctx, *was); a.rejected {
			r.report.warn(fmt.Sprintf("the conversation %q could not be resumed (%v), so it starts afresh", r.Conversation, a.Outcome.Error))
		}
	}
	if a.rejected {
		a = r.turn(ctx, api.SessionRef{})
	}
	if o := a.Outcome; a.began && o.SessionID != "" && !r.Spec.Ephemeral {
		if err := last.store(&api.SessionRef{Host: r.Spec.Host, Agent: string(o.Agent), ID: string(o.SessionID)}); err != nil {
			r.report.warn(fmt.Sprint("cannot remember the conversation: ", err))
		}
	}
	return a
}
