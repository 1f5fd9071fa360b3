package timeline

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/git/snapshot"
)

// What one answer holds.
const (
	maxFiles      = 100000
	maxSkipped    = 100
	maxPatchBytes = 32 << 20
)

// scope is two states to compare. With no from, the earlier is a commit.
type scope struct {
	from    *snapshot.Snapshot
	to      *snapshot.Snapshot
	changes api.Changes // what is known before they are compared
	viewed  map[string]bool
}

// Changes lists the files of a scope. Only its snapshot waits for other work.
func (t *Timeline) Changes(ctx context.Context, params api.ChangesParams) (api.Changes, error) {
	s, err := ask(ctx, t, func(ctx context.Context) (scope, error) { return t.scopeOf(ctx, params) })
	if err != nil {
		return api.Changes{}, err
	}
	changes := s.changes
	if s.from == nil {
		err = t.listSinceCommit(ctx, &changes, s.to, params.Patch)
	} else {
		err = t.listBetween(ctx, &changes, s.from, s.to, params.Patch)
	}
	if err != nil {
		return api.Changes{}, err
	}
	if len(changes.Patch) > maxPatchBytes {
		return api.Changes{}, api.Errorf(api.CodeRefused, "the patch is larger than %d MiB; ask for a smaller scope", maxPatchBytes>>20)
	}
	for i := range changes.Files {
		file := &changes.Files[i]
		file.Viewed = len(s.viewed) > 0 && s.viewed[viewedKey(*file)]
		changes.Added += file.Added
		changes.Removed += file.Removed
	}
	changes.Omitted += len(changes.Skipped) + max(0, len(changes.Files)-maxFiles)
	changes.Files = append([]api.ChangedFile{}, changes.Files[:min(len(changes.Files), maxFiles)]...)
	changes.Skipped = changes.Skipped[:min(len(changes.Skipped), maxSkipped)]
	return changes, nil
}

func (t *Timeline) scopeOf(ctx context.Context, params api.ChangesParams) (s scope, err error) {
	log := t.ledger.of(params.Pane)
	s.viewed = map[string]bool{}
	for _, key := range log.Viewed {
		s.viewed[key] = true
	}
	var from, to snapshot.ID
	if params.Turn != "" {
		turn, err := t.turnWithSnapshots(params.Pane, params.Turn)
		if err != nil {
			return s, err
		}
		s.changes.Turn = new(turn.describe())
		from = turn.Start
		to = turn.End
	} else {
		s.changes.Since, from = t.resolve(log, params.Since)
		s.changes.Partial = s.changes.Since == api.SinceSession && log.Partial
	}
	if to == "" {
		s.to, err = t.take(ctx)
	} else {
		s.to, err = t.store.Load(ctx, to)
	}
	if err != nil {
		return s, err
	}
	if from != "" {
		s.from, err = t.store.Load(ctx, from)
	}
	s.changes.Top = t.top
	s.changes.Snapshot = string(s.to.ID)
	return s, err
}

// resolve returns what changes do count from, with its snapshot unless that is a commit.
func (t *Timeline) resolve(log *paneLog, since api.Since) (api.Since, snapshot.ID) {
	if since == api.SinceReview && log.Reviewed.Snapshot != "" {
		return since, log.Reviewed.Snapshot
	}
	if since == api.SinceReview || since == api.SinceAuto {
		if git.Project(t.top) != t.top {
			return api.SinceBase, ""
		}
		since = api.SinceSession
	}
	if since != api.SinceSession {
		return since, ""
	}
	if log.Session.Snapshot == "" {
		return api.SinceHead, ""
	}
	return since, log.Session.Snapshot
}

func (t *Timeline) listBetween(ctx context.Context, changes *api.Changes, from, to *snapshot.Snapshot, withPatch bool) (err error) {
	place, _ := git.Locate(t.top)
	changes.Branch = place.Branch(ctx)
	changes.Files, changes.Skipped, err = t.store.Compare(ctx, from, to)
	if err != nil || !withPatch {
		return err
	}
	text, err := t.store.Text(ctx, from, to)
	changes.Patch = []byte(text)
	return err
}

// listSinceCommit asks the user's repository, which alone knows how a commit's files lie in the checkout.
func (t *Timeline) listSinceCommit(ctx context.Context, changes *api.Changes, now *snapshot.Snapshot, withPatch bool) error {
	listed, err := git.Changed(ctx, t.top, changes.Since)
	if err != nil {
		return err
	}
	changes.Since = listed.Since
	changes.Branch = listed.Branch
	changes.Files = listed.Files
	changes.Omitted = listed.Omitted
	if err := t.store.Complete(ctx, changes.Files, now); err != nil || !withPatch {
		return err
	}
	tracked, err := git.TrackedPatch(ctx, t.top, changes.Since)
	if err != nil {
		return err
	}
	isTracked := func(file api.ChangedFile) bool { return file.Status != "?" }
	untracked, err := t.store.TextOfNew(ctx, slices.DeleteFunc(slices.Clone(changes.Files), isTracked))
	changes.Patch = []byte(tracked + untracked)
	return err
}

// Patch returns the lines of a file that was listed. For one that is given by its
// path alone, they are those of the scope that a call with none has.
func (t *Timeline) Patch(ctx context.Context, params api.DiffParams) (api.Patch, error) {
	file := params.File
	if file.Before.ID == "" && file.After.ID == "" {
		changes, err := t.Changes(ctx, api.ChangesParams{Pane: params.Pane})
		i := slices.IndexFunc(changes.Files, func(listed api.ChangedFile) bool { return listed.Path == file.Path })
		if i < 0 {
			return api.Patch{}, err
		}
		file = changes.Files[i]
	}
	return t.store.Patch(ctx, file, params.Limit)
}

// viewedKey names one change of one file, so that its mark lapses with the next.
// A path that is not UTF-8 counts as it comes back from a caller.
func viewedKey(file api.ChangedFile) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %s %s %s", file.Before.ID, file.After.Mode, file.After.ID, string([]rune(file.Path))))
	return hex.EncodeToString(sum[:8])
}

// MarkViewed sets or clears the mark on one change of a file.
func (t *Timeline) MarkViewed(ctx context.Context, params api.ViewedParams) (api.Nothing, error) {
	return ask(ctx, t, func(context.Context) (api.Nothing, error) {
		log := t.ledger.of(params.Pane)
		key := viewedKey(params.File)
		log.Viewed = slices.DeleteFunc(log.Viewed, func(other string) bool { return other == key })
		if params.Viewed {
			log.Viewed = appendLast(log.Viewed, key, maxViewed)
		}
		return api.Nothing{}, t.save()
	})
}

// MarkReviewed makes a snapshot what [api.SinceReview] counts from.
func (t *Timeline) MarkReviewed(ctx context.Context, params api.ReviewedParams) (api.Nothing, error) {
	return ask(ctx, t, func(ctx context.Context) (_ api.Nothing, err error) {
		var reviewed *snapshot.Snapshot
		if params.Snapshot == "" {
			reviewed, err = t.take(ctx)
		} else {
			reviewed, err = t.store.Load(ctx, snapshot.ID(params.Snapshot))
		}
		if err != nil {
			return api.Nothing{}, err
		}
		t.ledger.of(params.Pane).Reviewed = mark{Snapshot: reviewed.ID, At: time.Now()}
		return api.Nothing{}, t.save()
	})
}
