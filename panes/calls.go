package panes

import (
	"context"
	"reflect"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/panes/internal/pane"
)

// Register handles the calls on panes, prompts and events.
func (m *Manager) Register(mux *api.Mux) {
	api.Open.Handle(mux, m.open)
	api.OpenFork.Handle(mux, m.openFork)
	api.CheckForkFiles.Handle(mux, m.checkForkFiles)
	api.LimitPrint.Handle(mux, m.limitPrint)
	api.List.Handle(mux, m.list)
	api.Inbox.Handle(mux, m.listInbox)
	api.Reopen.Handle(mux, m.reopen)
	api.Handoff.Handle(mux, m.handOff)
	api.CanHandOff.Handle(mux, m.canHandOff)
	api.Up.Handle(mux, m.up)
	api.SaveTabs.Handle(mux, m.saveTabs)
	api.WorktreeList.Handle(mux, m.listWorktrees)
	api.WorktreeRemove.Handle(mux, m.removeWorktree)
	api.ListBranches.Handle(mux, listBranches)
	api.Erase.Handle(mux, m.erase)
	api.Hook.Handle(mux, m.hook)
	api.Decision.Handle(mux, m.decision)
	api.Enter.Handle(mux, m.enter)
	api.Watch.Handle(mux, m.watch)
	api.Follow.Handle(mux, m.follow)
	api.Output.Handle(mux, m.output)
	api.FollowSetup.Handle(mux, m.followSetup)
	api.Events.Handle(mux, m.sendEvents)
	m.registerLanding(mux)
	RegisterLayoutCalls(mux, m.Layout, m.arrange)
	api.GoTo.Handle(mux, m.goTo)

	api.PromptLimits.Handle(mux, promptLimits)
	onPane(m, mux, api.Send, m.send)
	onPane(m, mux, api.Continue, driving(m, (*pane.Pane).Continue))
	onPane(m, mux, api.Result, (*pane.Pane).Result)
	onPane(m, mux, api.Queue, m.queue)
	onPane(m, mux, api.Wait, (*pane.Pane).Wait)
	onPane(m, mux, api.Answer, (*pane.Pane).Answer)
	onPane(m, mux, api.Interrupt, (*pane.Pane).Interrupt)
	onPane(m, mux, api.Keys, m.keys)
	onPane(m, mux, api.Write, pressing(m, (*pane.Pane).Write))
	onPane(m, mux, api.Life, (*pane.Pane).Life)
	onPane(m, mux, api.Explain, (*pane.Pane).Explain)
	onPane(m, mux, api.RunCheck, (*pane.Pane).RunCheck)
	onPane(m, mux, api.StartCheck, (*pane.Pane).StartCheck)
	onPane(m, mux, api.StopCheck, (*pane.Pane).StopCheck)
	onPane(m, mux, api.GetCheck, (*pane.Pane).LastCheck)
	onPane(m, mux, api.SendCheck, driving(m, (*pane.Pane).SendCheck))
	onPane(m, mux, api.Report, (*pane.Pane).Report)
	onPane(m, mux, api.Rerun, driving(m, (*pane.Pane).Rerun))
	onPane(m, mux, api.GetFailure, (*pane.Pane).Failure)
	onPane(m, mux, api.SendFailure, m.sendFailure)
	onPane(m, mux, api.Get, get)
	onPane(m, mux, api.Read, read)
	onPane(m, mux, api.Rename, rename)
	onPane(m, mux, api.MarkItem, (*pane.Pane).MarkItem)
	onPane(m, mux, api.Seen, seen)
	onPane(m, mux, api.Restart, m.restart)
	onPane(m, mux, api.CanRestart, driving(m, canRestart))
	onPane(m, mux, api.Suspend, (*pane.Pane).Suspend)
	onPane(m, mux, api.Wake, driving(m, wake))
	onPane(m, mux, api.SwitchModel, driving(m, (*pane.Pane).SwitchModel))
	onPane(m, mux, api.Worktree, m.worktreeLoss)
	onPane(m, mux, api.Work, work)
	onPane(m, mux, api.Show, m.show)
	onPane(m, mux, api.Close, m.close)

	onPane(m, mux, api.PaneChanges, (*pane.Pane).Changes)
	onPane(m, mux, api.PaneDiff, (*pane.Pane).Diff)
	onPane(m, mux, api.ChangedTurns, (*pane.Pane).ChangedTurns)
	onPane(m, mux, api.Undo, forPerson(m, "undo a turn", (*pane.Pane).Undo))
	onPane(m, mux, api.Revert, forPerson(m, "revert a hunk", (*pane.Pane).Revert))
	onPane(m, mux, api.CanUndo, forPerson(m, "undo a turn", (*pane.Pane).CanUndo))
	onPane(m, mux, api.CanRevert, forPerson(m, "revert a hunk", (*pane.Pane).CanRevert))
	onPane(m, mux, api.Redo, forPerson(m, "redo a turn", (*pane.Pane).Redo))
	onPane(m, mux, api.Viewed, (*pane.Pane).MarkViewed)
	onPane(m, mux, api.Reviewed, (*pane.Pane).MarkReviewed)
	onPane(m, mux, api.Comments, (*pane.Pane).Comments)
	onPane(m, mux, api.SaveComment, (*pane.Pane).SaveComment)
	onPane(m, mux, api.SendComments, driving(m, (*pane.Pane).SendComments))
}

// onPane handles a call with the pane that its "pane" parameter names.
func onPane[P, R any](m *Manager, mux *api.Mux, method api.Method[P, R], handle func(*pane.Pane, context.Context, P) (R, error)) {
	method.Handle(mux, func(ctx context.Context, params P) (result R, err error) {
		ref := reflect.ValueOf(params).FieldByName("Pane").String()
		if ref == "" {
			return result, api.Errorf(api.CodeUsage, "%s needs a pane", method.Name)
		}
		p, err := m.find(ref)
		if err != nil {
			return result, err
		}
		return handle(p, ctx, params)
	})
}

// current is a pane's description, with its folder brought up to date for a caller who waits.
func current(p *pane.Pane) api.Pane {
	p.FollowFolder()
	return p.Snapshot().Info
}

func (m *Manager) list(context.Context, api.Nothing) ([]api.Pane, error) {
	for _, p := range m.all() {
		p.FollowFolder()
	}
	return m.Panes(), nil
}

func get(p *pane.Pane, _ context.Context, _ api.PaneRef) (api.Pane, error) {
	return current(p), nil
}

func read(p *pane.Pane, _ context.Context, params api.ReadParams) (string, error) {
	return p.Terminal.Text(engine.TextOptions{Scrollback: params.Scrollback, ANSI: params.ANSI}), nil
}

func rename(p *pane.Pane, _ context.Context, params api.RenameParams) (api.Nothing, error) {
	name, err := cleanName(params.Name)
	if err == nil {
		err = p.Rename(name)
	}
	return api.Nothing{}, err
}

func seen(p *pane.Pane, _ context.Context, _ api.PaneRef) (api.Nothing, error) {
	p.MarkSeen()
	return api.Nothing{}, nil
}

func canRestart(p *pane.Pane, ctx context.Context, _ api.PaneRef) (api.Nothing, error) {
	return api.Nothing{}, p.CanRestart(callerEnv(ctx, nil))
}

func wake(p *pane.Pane, ctx context.Context, _ api.PaneRef) (api.Pane, error) {
	if info := p.Snapshot().Info; info.Agent == "" { // Waking would run a command again.
		return api.Pane{}, api.Errorf(api.CodeRefused, "%s has no agent to wake", info.Name)
	}
	err := p.Wake(rpc.PeerOf(ctx).Env)
	return current(p), err
}

// show is an attach, from another machine.
func (m *Manager) show(p *pane.Pane, ctx context.Context, params api.ShowParams) (api.Nothing, error) {
	env := rpc.PeerOf(ctx).Env
	m.pointSSHAgent(env)
	if params.Cols > 0 && params.Rows > 0 {
		p.HoldSize(true)
	}
	p.Show(params, env)
	return api.Nothing{}, nil
}

func promptLimits(context.Context, api.PromptTarget) (api.Limits, error) {
	return api.Limits{TextBytes: api.MaxPrompt, Images: api.MaxImages, ImageBytes: api.MaxImageBytes}, nil
}
