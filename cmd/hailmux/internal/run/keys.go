package run

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/filelock"
	"github.com/hailmux/hailmux/internal/sys/versioned"
)

// keyVersion 1 had no Host and no Erased, and reads as if those were not set.
const keyVersion = 2

// The folders, within the data folder, of the two kinds of key.
const (
	runsFolder          = "runs"
	conversationsFolder = "conversations"
)

// keyFile is what is remembered under one key. It stays locked while it is
// open, so runs with the same key take turns.
//
// Its name is a hash of the host, the project and the key. The first release
// hashed the key alone. Such a file is only read, and counts in the project
// that its session ran in until that project has a file of its own.
type keyFile[T any] struct {
	Value *T `json:"value"`
	// Checkout is where the key was first used. It is empty for a conversation
	// that has gone on in another checkout since.
	Checkout string `json:"checkout,omitempty"`
	// Host and Folder are where a run id was used. Host is empty for this machine.
	Host   string `json:"host,omitempty"`
	Folder string `json:"folder,omitempty"`
	// Erased is set once a run's session is forgotten or deleted, and its text with it.
	Erased bool `json:"erased,omitempty"`

	file versioned.File
	lock *os.File
}

func keyPath(dir, name string) string {
	return filepath.Join(dir, fmt.Sprintf("%x.json", sha256.Sum256([]byte(name))))
}

func lockKeyFile[T any](ctx context.Context, path, key string) (*keyFile[T], error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	lock, err := filelock.Wait(ctx, path+".lock")
	if err != nil {
		return nil, causeOf(ctx, err)
	}
	k := &keyFile[T]{file: versioned.File{Path: path, Version: keyVersion}, lock: lock}
	if err := k.file.Read(k); err != nil && !errors.Is(err, fs.ErrNotExist) {
		k.close()
		return nil, fmt.Errorf("cannot read what is remembered for %q: %w; use another key, or remove that file", key, err)
	}
	return k, nil
}

func (k *keyFile[T]) store(value *T) error {
	k.Value = value
	return k.file.Write(k)
}

func (k *keyFile[T]) close() { _ = k.lock.Close() }

// openKey locks a project's file for a key. SessionOf names the session in a
// value, which tells whose a key with no project is.
func openKey[T any](ctx context.Context, r *runner, folder, key string, here place, sessionOf func(*T) api.SessionRef) (*keyFile[T], error) {
	dir := filepath.Join(r.dirs.Data, folder)
	k, err := lockKeyFile[T](ctx, keyPath(dir, here.host+"\x00"+here.project+"\x00"+key), key)
	if err != nil || k.Value != nil {
		return k, err
	}
	unscoped, err := readUnscoped[T](ctx, dir, key)
	if err != nil {
		k.close()
		return nil, err
	}
	if unscoped == nil || unscoped.Value == nil {
		return k, nil
	}
	switch r.ownerOf(ctx, sessionOf(unscoped.Value), here) {
	case thisProject:
	case ownerUnknown:
		// Ignoring it could run twice what was to run once.
		r.report.warnf("an earlier hailmux stored the key %q, and its project cannot be told; if it is not this one, use another key", key)
	case otherProject:
		return k, nil
	}
	k.Value = unscoped.Value
	k.Erased = unscoped.Erased
	k.Checkout = here.checkout
	return k, nil
}

// readUnscoped returns what is stored under a key with no project, or nil.
func readUnscoped[T any](ctx context.Context, dir, key string) (*keyFile[T], error) {
	path := keyPath(dir, key)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	k, err := lockKeyFile[T](ctx, path, key)
	if err != nil {
		return nil, err
	}
	defer k.close()
	return k, nil
}

// atMostOnce gives a repeat of --run-id the outcome of the first run.
func (r *runner) atMostOnce(ctx context.Context) attempt {
	if r.RunID == "" {
		return r.inSession(ctx)
	}
	here, err := placeOf(r.Spec)
	if err != nil {
		return failedAttempt(err)
	}
	key, err := openKey(ctx, r, runsFolder, r.RunID, here, func(first *attempt) api.SessionRef {
		return api.SessionRef{Host: here.host, Agent: string(first.Outcome.Agent), ID: string(first.Outcome.SessionID)}
	})
	if err != nil {
		return failedAttempt(err)
	}
	defer key.close()

	if first := key.Value; first != nil && (first.Outcome.Error == nil || !r.RetryFailed) {
		if key.Folder != "" && key.Folder != here.folder {
			r.report.warnf("this is the outcome of the run %q in %s, which is of the same project", r.RunID, key.Folder)
		}
		if key.Erased {
			r.report.warnf("the session of the run %q was forgotten or deleted, so its outcome has no text", r.RunID)
		}
		return *first
	}

	// This outcome stands if the run is killed, when nobody knows how far it came.
	killed := failedAttempt(api.Errorf(codeExited, "the first run with this id was killed; add --retry-failed to run it again"))
	key.Host = here.host
	key.Folder = here.folder
	key.Erased = false
	if err := key.store(&killed); err != nil {
		return failedAttempt(err)
	}
	a := r.inSession(ctx)
	a.Outcome.DurationMs = r.report.elapsedMs()
	remembered := &a
	if a.Outcome.exitCode() == output.ExitUsage {
		remembered = nil // A mistake in the command does not use up the id.
	}
	if err := key.store(remembered); err != nil {
		r.report.warnf("cannot remember this run's outcome: %v", err)
	}
	return a
}

// storedSession is the session that a conversation last used.
type storedSession struct {
	Host  string `json:"host,omitempty"`
	Agent string `json:"agent,omitempty"`
	ID    string `json:"id"`
}

func (s *storedSession) ref() api.SessionRef {
	return api.SessionRef{Host: s.Host, Agent: s.Agent, ID: s.ID}
}

// inSession runs the turn in the session that --resume or --conversation names, if any.
func (r *runner) inSession(ctx context.Context) attempt {
	if r.Conversation == "" {
		return r.attemptTurn(ctx, r.Spec, api.SessionRef{Host: r.Spec.Host, Agent: r.Spec.Agent, ID: r.Spec.Resume})
	}
	here, err := placeOf(r.Spec)
	if err != nil {
		return failedAttempt(err)
	}
	key, err := openKey(ctx, r, conversationsFolder, r.Conversation, here, (*storedSession).ref)
	if err != nil {
		return failedAttempt(err)
	}
	defer key.close()

	a, continued := r.continueConversation(ctx, key, here)
	if !continued {
		a = r.attemptTurn(ctx, r.Spec, api.SessionRef{})
		key.Checkout = here.checkout
	}
	if !a.began || a.Outcome.SessionID == "" || r.Spec.Ephemeral {
		return a
	}
	session := storedSession{Host: r.Spec.Host, Agent: string(a.Outcome.Agent), ID: string(a.Outcome.SessionID)}
	if err := key.store(&session); err != nil {
		r.report.warnf("cannot remember the conversation: %v", err)
	}
	return a
}

// continueConversation runs the turn in the key's session. It returns false if
// there is none to continue, and the prompt has reached no agent.
func (r *runner) continueConversation(ctx context.Context, key *keyFile[storedSession], here place) (attempt, bool) {
	last := key.Value
	if last == nil {
		return attempt{}, false
	}
	if r.Spec.Agent != "" && last.Agent != r.Spec.Agent {
		r.report.warnf("the conversation %q was with another agent, so it starts afresh", r.Conversation)
		return attempt{}, false
	}
	spec := r.Spec
	if key.Checkout != here.checkout {
		// The session's own folder may hold another worktree's files, which are not the caller's to change.
		spec.Cwd = here.folder
		key.Checkout = ""
	}
	a := r.attemptTurn(ctx, spec, last.ref())
	if a.rejected {
		r.report.warnf("the conversation %q could not be resumed (%v), so it starts afresh", r.Conversation, a.Outcome.Error)
	}
	return a, !a.rejected
}
