package panes

import (
	"context"
	"fmt"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/truepath"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/panes/internal/store"
	"github.com/hailmux/hailmux/panes/internal/timeline"
)

func (m *Manager) openFork(ctx context.Context, fork api.ForkSpec) (api.Opened, error) {
	spec := fork.Spec
	if spec.Resume == "" || !spec.Fork || spec.Ephemeral {
		return api.Opened{}, api.Errorf(api.CodeUsage, "a fork from before a prompt needs a session to fork, and cannot be ephemeral")
	}
	from := origin{amend: func(record *store.Pane) { cutSession(&record.Session, fork.Point.Cut) }}
	if fork.Offer {
		from.offer = fork.Point.Text
	}
	if spec.Worktree == "" {
		return m.openFrom(ctx, spec, from)
	}

	past, err := m.filesAt(ctx, fork.Point)
	if err != nil {
		return api.Opened{}, err
	}
	from.past = &past.Past
	if fork.Point.Cut != "" {
		from.notice = func(l store.Launch) string { return movedNotice(past.Top, l.Worktree) }
	}
	if !truepath.Within(spec.Cwd, past.Top) { // The session has moved since.
		spec.Cwd = past.Top
	}
	opened, err := m.openFrom(ctx, spec, from)
	if err != nil {
		return opened, err
	}
	if len(past.Uncopied) > 0 {
		opened.Warnings = append(opened.Warnings, "the snapshot holds no large files and no inner repositories, so the worktree has only what was committed of "+plain.List(past.Uncopied))
	}
	return m.afterSetup(ctx, spec, opened)
}

// cutSession turns the fork of a whole session into one that ends at a cut.
func cutSession(session *store.Session, cut string) {
	if cut != "" { // Otherwise nothing comes before the prompt, and the session is simply a new one.
		session.Cut = store.Cut{Of: session.ForkOf, At: cut}
	}
	session.ForkOf = ""
}

// movedNotice keeps the agent from going on in the checkout whose paths fill its conversation.
func movedNotice(checkout, worktree string) string {
	return fmt.Sprintf("Note from hailmux: this conversation has moved to the worktree %s, which has the files as they were at this point. Work there, and leave %s alone.",
		plain.Line(worktree), plain.Line(checkout))
}

func (m *Manager) checkForkFiles(ctx context.Context, point api.ForkPoint) (api.Nothing, error) {
	_, err := m.filesAt(ctx, point)
	return api.Nothing{}, err
}

// filesAt finds the snapshot at the start of the turn that a prompt began.
func (m *Manager) filesAt(ctx context.Context, point api.ForkPoint) (timeline.Past, error) {
	refuse := func(why any) error {
		return api.Errorf(api.CodeRefused, "there is no snapshot of the files from before prompt %d: %v", point.Number, why)
	}
	for _, session := range m.lineage(point.Agent, point.Session) {
		for _, p := range m.all() {
			turn := p.TurnOf(session, point)
			if turn == "" {
				continue
			}
			past, err := m.shared.Checkouts.Timelines.Before(ctx, p.ID, turn)
			if err != nil {
				return past, refuse(err)
			}
			return past, nil
		}
	}
	return timeline.Past{}, refuse("only a prompt that began a recent turn in a pane has one, and only until that pane is closed")
}

// lineage returns a session and those that it was forked from, as far as the panes know them.
// A fork may hold copies of their prompts, with nothing to say so.
func (m *Manager) lineage(agent, session string) []string {
	parents := map[string]string{}
	for _, record := range slices.Concat(m.closedPanes(), m.records()) {
		if parent := record.Session.Parent(); parent != "" && record.Agent() == agent {
			parents[record.Session.ID] = parent
		}
	}
	var sessions []string
	for ; session != "" && !slices.Contains(sessions, session); session = parents[session] {
		sessions = append(sessions, session)
	}
	return sessions
}
