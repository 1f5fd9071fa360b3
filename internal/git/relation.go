package git

import (
	"context"
	"slices"
	"strings"
)

// pair is a branch with its commit, and the commit of its base.
type pair struct{ branch, tip, base string }

// relation is all that follows from a pair. What git cannot tell is nil.
type relation struct {
	of        pair // zero if asking again may tell more
	ahead     *int
	behind    *int
	merged    *bool
	conflicts []string
	changed   []string // the files that the branch's own commits change, sorted
}

func (p Place) relate(ctx context.Context, git runner, of pair) (r relation) {
	if of.tip == "" || of.base == "" {
		return relation{of: of}
	}
	ahead, behind, err := distance(ctx, git, of.tip, of.base)
	if err != nil {
		return relation{}
	}
	r.ahead = &ahead
	r.behind = &behind
	if ahead == 0 {
		r.merged = madeCommitsIn(ctx, git, of)
		r.conflicts = []string{}
	} else if err := r.rehearse(ctx, p, of); err != nil {
		return r
	}
	if ctx.Err() == nil {
		r.of = of
	}
	return r
}

// madeCommitsIn tells a branch that was merged from one that never had a commit of its own.
// The commits look the same for both, so it asks whether the base has the last one in the reflog.
func madeCommitsIn(ctx context.Context, git runner, of pair) *bool {
	entries, err := git.reflog(ctx, "%H %gs", "--max-count=1000", branchPrefix+of.branch)
	if err != nil || entries == "" {
		return nil
	}
	for entry := range strings.SplitSeq(entries, "\n") {
		id, subject, _ := strings.Cut(entry, " ")
		if madeCommit(id, subject) {
			return new(git.isAncestor(ctx, id, of.base))
		}
	}
	return new(false)
}

// madeCommit reports whether a reflog's entry is for a new commit, and not for a move to one that was there.
func madeCommit(id, subject string) bool {
	action, detail, _ := strings.Cut(subject, ": ")
	command, _, _ := strings.Cut(action, " ")
	if strings.HasSuffix(action, "(finish)") {
		return !strings.HasSuffix(detail, " onto "+id)
	}
	return slices.Contains([]string{"commit", "cherry-pick", "revert", "am"}, command) || strings.HasPrefix(detail, "Merge made by")
}

// rehearse finds out what merging a branch that is ahead would do.
func (r *relation) rehearse(ctx context.Context, p Place, of pair) error {
	stage, err := p.openRehearsal(of.tip)
	if err != nil {
		return err
	}
	defer stage.close()
	fork, err := stage.run(ctx, "merge-base", of.base, of.tip)
	if err != nil {
		return err
	}
	if r.changed, err = stage.differing(ctx, fork, of.tip); err != nil {
		return err
	}
	if *r.behind == 0 || len(r.changed) == 0 {
		r.merged = new(false)
		r.conflicts = []string{}
		return nil
	}
	work := branchWork{rehearsal: stage, pair: of, fork: fork, changed: r.changed, behind: *r.behind}
	r.merged, r.conflicts = work.against(ctx)
	return nil
}

// branchWork is the work of a branch whose base has moved on.
type branchWork struct {
	rehearsal
	pair
	fork    string
	changed []string
	behind  int
}

// maxSearched is the most commits of the base that are searched for a copy of the work.
const maxSearched = 2000

// against says whether the base has the work in commits of its own, and if not, where the two conflict.
func (w branchWork) against(ctx context.Context) (merged *bool, conflicts []string) {
	held, conflicts := w.heldBy(ctx, w.base)
	canSearch := w.behind <= maxSearched
	if held || canSearch && w.wasCopied(ctx) {
		return new(true), []string{}
	}
	if isSure := conflicts != nil && canSearch; !isSure && w.baseChangedAll(ctx) {
		return nil, conflicts
	}
	return new(false), conflicts
}

// heldBy reports whether merging the work into a commit would change nothing.
// Conflicts is nil if this git cannot merge without a checkout.
func (w branchWork) heldBy(ctx context.Context, commit string) (held bool, conflicts []string) {
	differing, err := w.differing(ctx, commit, w.tip)
	if err == nil && len(Common(differing, w.changed)) == 0 {
		return true, []string{}
	}
	tree, conflicts, err := w.merge(ctx, commit, w.tip)
	if err != nil || len(conflicts) > 0 {
		return false, conflicts
	}
	before, err := w.run(ctx, "rev-parse", commit+"^{tree}")
	return err == nil && tree == before, conflicts
}

// wasCopied looks for the work in the base's past, as one commit or commit by
// commit. The base may have changed the same lines again since.
func (w branchWork) wasCopied(ctx context.Context) bool {
	squashed, err := w.run(ctx, "commit-tree", "--no-gpg-sign", "-m", "squashed", "-p", w.fork, w.tip+"^{tree}")
	if err == nil && w.hasTwinOf(ctx, squashed) {
		return true
	}
	return w.hasTwinOf(ctx, w.tip)
}

// hasTwinOf finds the base's last commit with the same patch as one of tip's. Git takes
// patches that differ in white space for the same, so that commit must hold the work too.
func (w branchWork) hasTwinOf(ctx context.Context, tip string) bool {
	// If git refuses, there is none.
	marked, _ := w.run(ctx, "rev-list", "--cherry-mark", "--left-only", "--no-merges", "--topo-order", w.base+"..."+tip)
	for line := range strings.SplitSeq(marked, "\n") {
		if twin, ok := strings.CutPrefix(line, "="); ok {
			held, _ := w.heldBy(ctx, twin)
			return held
		}
	}
	return false
}

// baseChangedAll is false if some file of the work is as it was in the base, which therefore lacks it.
func (w branchWork) baseChangedAll(ctx context.Context) bool {
	inBase, err := w.differing(ctx, w.fork, w.base)
	return err != nil || len(Common(inBase, w.changed)) == len(w.changed)
}

// Common returns the paths that two sorted lists share.
func Common(a, b []string) []string {
	if len(a) > len(b) {
		return Common(b, a)
	}
	var shared []string
	for _, path := range a {
		if _, found := slices.BinarySearch(b, path); found {
			shared = append(shared, path)
		}
	}
	return shared
}
