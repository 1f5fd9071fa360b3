package run

import (
	"context"
	"fmt"
	"os"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/project"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// showSetup returns what takes the output of a worktree's set-up. If no person sees that, last does.
func (r *runner) showSetup(last *project.LastLines) func(string) error {
	isOnShow := r.Head || r.Show != nil // in the pane itself
	if isOnShow || !output.IsTerminal(os.Stderr) && !r.report.Verbose {
		return last.Add
	}
	return func(text string) error {
		_, _ = fmt.Fprint(os.Stderr, plain.Text(text)) // The set-up needs no reader.
		return nil
	}
}

// awaitSetup returns once the pane's agent has started.
func (p *paneRun) awaitSetup(ctx context.Context, pane api.Pane) error {
	if pane.Setup == nil || p.existing {
		return nil
	}
	var last project.LastLines
	err := api.FollowSetup.Each(ctx, p.server, p.ref(), p.showSetup(&last))
	return last.Explain(err, string(pane.Worktree))
}

// enterWorktree makes the spec's worktree and sets it up, here, since print mode has no pane.
func (p *printRun) enterWorktree(ctx context.Context, spec api.Spec) (dir string, err error) {
	made, err := launch.Worktree(ctx, p.dirs, p.settings, spec, nil)
	if err != nil {
		return "", err
	}
	if made.Setup.IsEmpty() {
		p.undoWorktree = func() { made.Undo(ctx) }
		return made.Dir, nil
	}
	var last project.LastLines
	show := p.showSetup(&last)
	lines := &project.Lines{Each: func(line string) { _ = show(line + "\n") }}
	env, _ := project.WithPort(p.dirs, made.Dir, spec.Env) // A lack of ports is reported for the agent.
	err = made.SetUp(ctx, made.Setup, env, lines)
	lines.Flush()
	if err != nil && ctx.Err() == nil {
		err = last.Explain(api.Errorf(api.CodeSetupFailed, "the set-up failed: %v", err), made.Path)
	}
	return made.Dir, err
}
