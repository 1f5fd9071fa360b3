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

	"github.com/hailmux/hailmux/internal/api"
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
	Progress func(api.IndexProgress)
	// Watcher is told of every folder, to watch it.
	Watcher *Watcher
}

// Sync brings the index up to date with the transcripts, newest first, and
// returns how far it got.
func (v *Vault) Sync(ctx context.Context, o SyncOptions) (p api.IndexProgress, err error) {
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

func (v *Vault) catchUp(ctx context.Context, survey *tree.Survey, o SyncOptions) (p api.IndexProgress, err error) {
	snapshot, _, err := v.index.Lookup()
	if err != nil {
		return p, err
	}
	var b backlog
	for path, e := range survey.Entries {
		left := digest.Backlog(snapshot.Files[path], e)
		b.Total, b.Done, b.shared = b.Total+e.Stamp.Size, b.Done+e.Stamp.Size-left, b.shared || live(e)
		if !digest.Current(snapshot.Files[path], e) {
			b.jobs = append(b.jobs, job{e, left})
		}
	}
	slices.SortFunc(b.jobs, func(a, b job) int { return cmp.Compare(b.Stamp.ModTime, a.Stamp.ModTime) })
	if b.hurried = o.Quick && b.Total-b.Done > quickBytes; b.hurried {
		b.jobs = urgent(b.jobs, snapshot, o.First)
	}
	if o.Files == nil {
		err = v.drop(ctx, v.gone(snapshot, survey))
	}
	if err == nil {
		err = v.work(ctx, &b, o.Progress)
	}
	return b.IndexProgress, err
}

func live(e *tree.Entry) bool { return time.Since(time.Unix(0, e.Stamp.ModTime)) <= lately }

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
		if e, _ := root.Find(path); e == nil || marks.ignores(e) || !live(e) {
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
		if j.left > budget || !live(j.Entry) {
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

// A backlog is the jobs of one sync.
type backlog struct {
	api.IndexProgress
	jobs []job
	// hurried allows one small step of each job.
	hurried bool
	// shared says that other writers are to be expected.
	shared bool
}

func (v *Vault) work(ctx context.Context, b *backlog, report func(api.IndexProgress)) error {
	digester := digest.Digester{ChunkSize: v.chunkSize, StepSize: v.stepSize}
	defer digester.Close()
	for size := int64(firstBatch); len(b.jobs) > 0; size = min(4*size, lastBatch) {
		if b.shared {
			size = min(size, liveBatch)
		}
		err := v.index.Write(ctx, func(w *index.Writer) { b.batch(ctx, &digester, w, size) })
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if report != nil {
			report(b.IndexProgress)
		}
	}
	return nil
}

func (b *backlog) batch(ctx context.Context, digester *digest.Digester, w *index.Writer, size int64) {
	for began, from := time.Now(), b.Done; len(b.jobs) > 0 && b.Done < from+size && ctx.Err() == nil && time.Since(began) < longestBatch; {
		j, left := &b.jobs[0], int64(0)
		f := digester.Step(w, j.Entry)
		if !f.Done {
			left = min(j.left, max(j.Stamp.Size-f.Offset, 1))
		}
		if b.Done, j.left = b.Done+j.left-left, left; f.Done || b.hurried {
			b.jobs = b.jobs[1:]
		}
		if b.Done >= from+firstBatch && w.Awaited() { // no sooner, or two builds would commit each file
			b.shared = true
			return
		}
	}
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
