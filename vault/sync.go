package vault

import (
	"cmp"
	"context"
	"maps"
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
	// writer that waits, and after maxBatchTime. That writer waits for the
	// commit too, so batches stay small while a session is live.
	firstBatch   = 2 << 20
	liveBatch    = 16 << 20
	lastBatch    = 512 << 20
	maxBatchTime = 5 * time.Second
	// quickBytes is the most that a quick sync reads.
	quickBytes = 4 << 20
	// liveWindow is how long after its last write a session counts as live.
	liveWindow = time.Minute
)

// SyncOptions narrow a sync. The zero value does all that there is to do.
type SyncOptions struct {
	// Quick leaves a large backlog alone, but for live sessions and a first
	// lookup at the session whose id begins with First.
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
	err = v.withRebuild(ctx, catchUp, catchUp)
	return p, err
}

// survey finds the transcripts that a sync should look at. A whole survey also
// tidies the kept copies: see [tree.Copies.Adopt].
func (v *Vault) survey(o SyncOptions) *tree.Survey {
	survey := tree.NewSurvey()
	if o.Files == nil {
		survey = o.Watcher.walk(v.roots)
		v.copies.Adopt(survey, v.roots)
	}
	for _, path := range o.Files {
		if root := v.rootOf(path); root != nil {
			survey.Add(root, path)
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

// catchUp makes the index match a survey.
func (v *Vault) catchUp(ctx context.Context, survey *tree.Survey, o SyncOptions) (p api.IndexProgress, err error) {
	snapshot, _, err := v.index.Lookup()
	if err != nil {
		return p, err
	}
	var b backlog
	for path, e := range survey.Entries {
		left := digest.Backlog(snapshot.File(path), e)
		b.Total += e.Stamp.Size
		b.Done += e.Stamp.Size - left
		if isLive(e) {
			b.shared = true
		}
		if !digest.Current(snapshot.File(path), e) {
			b.jobs = append(b.jobs, job{e, left})
		}
	}
	slices.SortFunc(b.jobs, func(a, b job) int { return cmp.Compare(b.Stamp.ModTime, a.Stamp.ModTime) })
	b.hurried = o.Quick && b.Total-b.Done > quickBytes
	if b.hurried {
		b.jobs = urgent(b.jobs, snapshot, o.First)
	}
	if o.Files == nil {
		if err := v.dropMissing(ctx, snapshot, survey); err != nil {
			return b.IndexProgress, err
		}
	}
	if err := v.work(ctx, &b, o.Progress); err != nil {
		return b.IndexProgress, err
	}
	ephemeral := v.currentMarks().Ephemeral
	if o.Files != nil && !slices.ContainsFunc(b.owners, func(key string) bool { return ephemeral[key] }) {
		return b.IndexProgress, nil // A new line is not worth a look at all files.
	}
	return b.IndexProgress, v.withholdSubagents(ctx)
}

func isLive(e *tree.Entry) bool { return time.Since(time.Unix(0, e.Stamp.ModTime)) <= liveWindow }

// urgent returns the jobs that a quick sync still does: the session whose id
// begins with first, and as many live sessions as fit in quickBytes.
func urgent(jobs []job, snapshot *index.Snapshot, first string) (picked []job) {
	budget := int64(quickBytes)
	for _, j := range jobs {
		askedFor := first != "" && !j.Subagent && strings.HasPrefix(j.Session, first)
		switch {
		case askedFor && (snapshot.File(j.Path) == nil || j.left <= quickBytes):
			picked = append(picked, j)
		case isLive(j.Entry) && j.left <= budget:
			picked = append(picked, j)
			budget -= j.left
		}
	}
	return picked
}

// A backlog is the jobs of one sync.
type backlog struct {
	api.IndexProgress
	jobs []job
	// hurried allows one small step of each job.
	hurried bool
	// shared says that other writers are to be expected.
	shared bool
	// owners has the keys of the sessions whose subagents were indexed.
	owners []string
}

// work does the jobs, a batch to a transaction.
func (v *Vault) work(ctx context.Context, b *backlog, report func(api.IndexProgress)) error {
	digester := digest.Digester{ChunkSize: v.chunkSize, StepSize: v.stepSize}
	defer digester.Close()
	for size := int64(firstBatch); len(b.jobs) > 0; size = min(4*size, lastBatch) {
		if b.shared {
			size = min(size, liveBatch)
		}
		err := v.index.Write(ctx, func(w *index.Writer) {
			b.skipIgnored(v.currentMarks())
			b.batch(ctx, &digester, w, size)
		})
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if report != nil {
			report(b.IndexProgress)
		}
	}
	return nil
}

// skipIgnored drops the jobs whose sessions were forgotten since the survey.
func (b *backlog) skipIgnored(marks *marks) {
	b.jobs = slices.DeleteFunc(b.jobs, func(j job) bool {
		if !marks.ignores(j.Entry) {
			return false
		}
		b.Done += j.left
		return true
	})
}

// batch indexes about size bytes, or fewer if they fill a segment, take long, or keep another writer waiting.
func (b *backlog) batch(ctx context.Context, digester *digest.Digester, w *index.Writer, size int64) {
	began := time.Now()
	doneBefore := b.Done
	for len(b.jobs) > 0 && ctx.Err() == nil {
		b.step(digester, w)
		indexed := b.Done - doneBefore
		// Giving way any sooner would make two builds commit after each file.
		if indexed >= firstBatch && w.Awaited() {
			b.shared = true
			return
		}
		if indexed >= size || w.HasSegment() || time.Since(began) >= maxBatchTime {
			return
		}
	}
}

// step indexes more of the first job, and counts the progress.
func (b *backlog) step(digester *digest.Digester, w *index.Writer) {
	j := &b.jobs[0]
	f := digester.Step(w, j.Entry)
	if f.Subagent {
		b.owners = append(b.owners, sessionKey(j.Root.Agent.Name, f.Owner))
	}
	var left int64
	if !f.Done {
		// A compressed file's offset runs past its size, so the estimate stops at one byte.
		left = min(j.left, max(j.Stamp.Size-f.Offset, 1))
	}
	b.Done += j.left - left
	j.left = left
	if f.Done || b.hurried {
		b.jobs = b.jobs[1:]
	}
}
