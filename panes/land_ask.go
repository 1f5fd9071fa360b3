package panes

import (
	"context"
	"fmt"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
)

const (
	conflictPrompt = "This branch conflicts with the local branch %q%s. Commit your work, and merge that branch into this one " +
		"with git merge. Resolve each conflict so that the changes of both sides hold, and commit the merge. Do not change or push the other branch."
	unfinishedPrompt = "Git has stopped half way in this checkout; git status says where. Resolve any conflict so that " +
		"the changes of both sides hold, and finish what it began. Do not push."
	markersPrompt = "Conflict markers are left in %s. Resolve each conflict so that the changes of both sides hold, and commit that. Do not push."
	hookPrompt    = "A git hook refused the work in this checkout. Fix the cause, and do not skip or weaken the hook. What was reported:\n\n%s"
)

// ask has the agent clear what a landing has failed on.
func (l *lander) ask(ctx context.Context, params api.AskParams) (api.Turn, error) {
	if _, err := l.m.mayDrive(ctx, l.pane); err != nil {
		return api.Turn{}, err
	}
	if params.Code == api.CodeCheckFailed {
		return l.pane.SendCheck(ctx, api.PaneRef{})
	}
	prompt, err := l.promptFor(ctx, params.Code)
	if err != nil {
		return api.Turn{}, err
	}
	return l.pane.SendToAgent(ctx, api.SendParams{Text: prompt})
}

func (l *lander) promptFor(ctx context.Context, code string) (string, error) {
	if !api.AgentCanClear(code) {
		return "", api.Errorf(api.CodeUsage, "the agent cannot be asked about %q; give conflict, markers, hook_failed, check_failed or unfinished", code)
	}
	gone := api.Errorf(api.CodeRefused, "that no longer stands in the way, so there is nothing to give to the agent")
	if code == api.CodeHookFailed {
		if refusal := l.owner.Refusal(); refusal != "" {
			return fmt.Sprintf(hookPrompt, plain.Indent(refusal)), nil
		}
		return "", gone
	}
	plan, err := l.files.Plan(ctx)
	switch {
	case api.CodeOf(err) == api.CodeUnfinished:
		return unfinishedPrompt, nil
	case err != nil:
		return "", err
	case code == api.CodeMarkers && len(plan.Markers) > 0:
		return fmt.Sprintf(markersPrompt, plain.List(plan.Markers)), nil
	case code != api.CodeConflict || plan.Behind == 0:
		return "", gone
	}
	where := ""
	if len(plan.Conflicts) > 0 { // Files that are not committed may hide a conflict of the commits.
		where = " in " + plain.List(plan.Conflicts)
	}
	return fmt.Sprintf(conflictPrompt, plan.Base, where), nil
}
