package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

// Standing is how a checkout's branch stands to its base.
type Standing struct {
	// Work has all that git alone can tell.
	Work api.WorkStatus

	place    Place
	git      runner
	head     string // the commit that is checked out
	fork     string // see [Place.forkPoint]
	relation relation
}

// Standing asks git about the checkout. It is quick if neither the branch nor
// its base has moved since the earlier standing, which may be the zero value.
func (p Place) Standing(ctx context.Context, earlier Standing) (Standing, error) {
	s := Standing{place: p, git: reader(ctx, p.Top)}
	tips, err := branchTips(ctx, s.git)
	if err != nil {
		return Standing{}, err
	}
	base, err := p.baseBranch(ctx, s.git, tips)
	if err != nil {
		return Standing{}, err
	}
	s.head, err = s.git.headCommit(ctx)
	if err != nil && !errors.Is(err, errNo) {
		return Standing{}, err
	}
	s.fork = p.forkPoint(ctx, s.git, base)

	// A rebase moves HEAD at each step, and the branch only at the end.
	branch := p.Branch(ctx)
	asked := pair{branch: branch, tip: cmp.Or(tips[branch], s.head), base: tips[base]}
	s.relation = earlier.relation
	if asked != s.relation.of {
		s.relation = p.relate(ctx, s.git, asked)
	}
	inConflict, _ := unresolved(ctx, s.git) // Nil says that git cannot tell.
	s.Work = api.WorkStatus{
		Base:       api.NullString(base),
		Ahead:      s.relation.ahead,
		Behind:     s.relation.behind,
		Merged:     s.relation.merged,
		Conflicts:  FirstFiles(s.relation.conflicts),
		InProgress: api.NullString(p.AskInProgress(ctx)),
		Unresolved: FirstFiles(inConflict),
	}
	return s, nil
}

// FirstFiles cuts a list to what a pane's description may hold. Nil stays nil.
func FirstFiles(paths []string) []string {
	return slices.Clone(paths[:min(len(paths), api.MaxWorkFiles)])
}

// Tally is the work in a checkout that its base does not have yet.
type Tally struct {
	Added   int
	Removed int
	Paths   []string // sorted
}

// Tally counts the changed lines: in a worktree since it forked, and otherwise, or once
// that is merged, since the last commit.
func (s Standing) Tally(ctx context.Context) (Tally, error) {
	from, err := s.countsFrom(ctx)
	if err != nil {
		return Tally{}, err
	}
	changes, err := comparison{Place: s.place, runner: s.git, base: from}.changes(ctx)
	if err != nil {
		return Tally{}, err
	}
	filtered, err := filteredFiles(ctx, s.git)
	if err != nil {
		return Tally{}, err
	}
	var tally Tally
	if !s.isMerged() {
		tally.Paths = slices.Clone(s.relation.changed)
	}
	for _, f := range changes.Files {
		if filtered[f.Path] {
			continue
		}
		tally.Added += f.Added
		tally.Removed += f.Removed
		tally.Paths = append(tally.Paths, f.Path)
		if f.From != "" {
			tally.Paths = append(tally.Paths, f.From)
		}
	}
	slices.Sort(tally.Paths)
	tally.Paths = slices.Compact(tally.Paths)
	return tally, nil
}

// CommittedAt returns the time of the last commit, which is zero if there is none.
func (s Standing) CommittedAt(ctx context.Context) (time.Time, error) {
	if s.head == "" {
		return time.Time{}, nil
	}
	line, err := s.git.run(ctx, "rev-list", "--max-count=1", "--timestamp", s.head, "--")
	if err != nil {
		return time.Time{}, err
	}
	var seconds int64
	_, err = fmt.Sscan(line, &seconds)
	return time.Unix(seconds, 0), err
}

func (s Standing) isMerged() bool { return s.Work.Merged != nil && *s.Work.Merged }

func (s Standing) countsFrom(ctx context.Context) (string, error) {
	if s.fork != "" && !s.isMerged() {
		return s.fork, nil
	}
	if s.head != "" {
		return s.head, nil
	}
	return s.git.emptyTree(ctx)
}

// TalliesLike reports whether git has done nothing between two standings that would change the tally.
func (s Standing) TalliesLike(other Standing) bool {
	return s.head == other.head && s.fork == other.fork && s.isMerged() == other.isMerged() &&
		s.Work.Unfinished() == other.Work.Unfinished() && slices.Equal(s.relation.changed, other.relation.changed)
}
