package vault

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/vault/internal/digest"
	"github.com/hailmux/hailmux/vault/internal/index"
	"github.com/hailmux/hailmux/vault/internal/tree"
)

const (
	// A build commits after so many bytes, so that it can be searched: soon at
	// first, then less often, since each commit costs. It also commits for a
	// writer that waits, and after longestBatch. That writer waits for the
	// commit too, so batches stay small while a session is live.
	firstBatch, liveBatch, lastBatch = 2 << 20, 16 << 20, 128 << 20
	longestBatch                     = 5 * time.Second
	// quickBytes is the most that a quick sync reads or copies.
	quickBytes = 4 << 20
	// lately is how long after its last write a session counts as live.
	lately = time.Minute
)

// SyncOptions narrow a sync. The zero value does all that there is to do.
type SyncOptions struct {
	// Quick leaves a large backlog alone, but for live sessions and a first
	// look at the session whose id begins with First.
	Quick bool
	First string
	// Files, if any, are the only transcripts to look at.
	Files []string
	// Progress is told of each commit.
	Progress func(Progress)
	// Watcher is told of every folder, to watch it.
	Watcher *Watcher
}

// Sync brings the index up to date with the transcripts, newest first, and
// returns how far it got.
func (v *Vault) Sync(ctx context.Context, o SyncOptions) (p Progress, err error) {
	survey := v.survey(o)
	catchUp := func() (err error) {
		p, err = v.catchUp(ctx, survey, o)
		return err
	}
	err = v.mend(ctx, catchUp, catchUp)
	return p, err
}

func (v *Vault) survey(o SyncOptions) *tree.Survey {
	survey := &tree.Survey{Entries: map[string]*tree.Entry{}}
	if o.Files == nil {
		o.Watcher.begin()
		survey = tree.Walk(v.roots, o.Watcher.add)
		v.copies.Adopt(survey, v.roots)
	}
	for _, path := range o.Files {
		if root := v.rootOf(path); root != nil {
			if e, _ := root.Find(path); e != nil {
				survey.Entries[e.Path] = e
			}
		}
	}
	marks := v.currentMarks()
	maps.DeleteFunc(survey.Entries, func(_ string, e *tree.Entry) bool { return marks.ignores(e) })
	return survey
}

// job is a transcript with bytes left to index.
type job struct {
	*tree.Entry
	left int64
}

func (v *Vault) catchUp(ctx context.Context, survey *tree.Survey, o SyncOptions) (p Progress, err error) {
	snapshot, _, err := v.index.Lookup()
	if err != nil {
		return p, err
	}
	var jobs []job
	for path, e := range survey.Entries {
		left := digest.Backlog(snapshot.Files[path], e)
		p.Total, p.Done = p.Total+e.Stamp.Size, p.Done+e.Stamp.Size-left
		if !digest.Current(snapshot.Files[path], e) {
			jobs = append(jobs, job{e, left})
		}
	}
	slices.SortFunc(jobs, func(a, b job) int { return cmp.Compare(b.Stamp.ModTime, a.Stamp.ModTime) })
	hurried := o.Quick && p.Total-p.Done > quickBytes
	if hurried {
		jobs = urgent(jobs, snapshot, o.First)
	}
	if o.Files == nil {
		if err := v.drop(ctx, v.gone(snapshot, survey)); err != nil {
			return p, err
		}
	}
	return v.work(ctx, jobs, p, hurried, o.Progress)
}

// gone returns the indexed transcripts that no longer exist.
func (v *Vault) gone(snapshot *index.Snapshot, survey *tree.Survey) (paths []string) {
	marks := v.currentMarks()
	for path, f := range snapshot.Files {
		if survey.Entries[path] != nil {
			continue
		}
		root := v.rootOf(path)
		if root == nil {
			if _, err := os.Stat(f.Stored); errors.Is(err, fs.ErrNotExist) {
				paths = append(paths, path)
			}
			continue
		}
		// A file that has changed since the walk may be one that the walk came too early for.
		if e, _ := root.Find(path); e == nil || marks.ignores(e) || time.Since(time.Unix(0, e.Stamp.ModTime)) > lately {
			paths = append(paths, path)
		}
	}
	return paths
}

func urgent(jobs []job, snapshot *index.Snapshot, first string) []job {
	var budget int64 = quickBytes
	return slices.DeleteFunc(jobs, func(j job) bool {
		if first != "" && !j.Subagent && strings.HasPrefix(j.Session, first) && (snapshot.Files[j.Path] == nil || j.left <= quickBytes) {
			return false
		}
		if j.left > budget || time.Since(time.Unix(0, j.Stamp.ModTime)) > lately {
			return true
		}
		budget -= j.left
		return false
	})
}

func (v *Vault) drop(ctx context.Context, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	return v.index.Write(ctx, func(w *index.Writer) {
		for _, path := range paths {
			w.Delete(w.File(path))
		}
	})
}

// work does the jobs, or if hurried, one small step of each.
func (v *Vault) work(ctx context.Context, jobs []job, p Progress, hurried bool, report func(Progress)) (Progress, error) {
	digester := digest.Digester{ChunkSize: v.chunkSize, StepSize: v.stepSize}
	defer digester.Close()
	if hurried {
		digester.StepSize = min(v.stepSize, quickBytes)
	}
	largest := int64(lastBatch)
	if len(jobs) > 0 && time.Since(time.Unix(0, jobs[0].Stamp.ModTime)) < lately {
		largest = liveBatch
	}
	for batch := int64(firstBatch); len(jobs) > 0; batch = min(4*batch, largest) {
		err := v.index.Write(ctx, func(w *index.Writer) {
			for began, goal := time.Now(), p.Done+batch; len(jobs) > 0 && p.Done < goal && ctx.Err() == nil; {
				j, left := &jobs[0], int64(0)
				f := digester.Step(w, j.Entry)
				if !f.Done {
					left = min(j.left, max(j.Stamp.Size-f.Offset, 1))
				}
				if p.Done, j.left = p.Done+j.left-left, left; f.Done || hurried {
					jobs = jobs[1:]
				}
				if w.Awaited() {
					if largest = liveBatch; p.Done-(goal-batch) >= firstBatch { // or two builds would commit each file
						break
					}
				}
				if time.Since(began) > longestBatch {
					break
				}
			}
		})
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return p, err
		}
		if report != nil {
			report(p)
		}
	}
	return p, nil
}

// Keep brings the kept copies up to date. If quick, it leaves a large backlog
// alone, and reports that there is more to do.
func (v *Vault) Keep(ctx context.Context, quick bool) (more bool, err error) {
	limit := v.options.KeepLimit
	if limit <= 0 {
		return false, nil
	}
	plan := func() (*tree.Shelf, []*tree.Entry) {
		survey := v.survey(SyncOptions{})
		shelf := v.copies.Shelf()
		return shelf, shelf.Due(survey, limit)
	}
	shelf, due := plan()
	if len(due) == 0 && shelf.Size <= limit {
		return false, nil
	}
	var size int64
	for _, e := range due {
		size += e.Stamp.Size
	}
	if quick && size > quickBytes {
		return true, nil
	}
	unlock, err := v.lockCopies(ctx)
	if err != nil {
		return false, err
	}
	defer unlock()
	shelf, due = plan() // the last holder of the lock may have copied or forgotten some
	return false, shelf.Fill(ctx, due, limit)
}

func (v *Vault) lockCopies(ctx context.Context) (unlock func(), err error) {
	return index.Lock(ctx, filepath.Join(v.options.Data, "kept.lock"))
}
