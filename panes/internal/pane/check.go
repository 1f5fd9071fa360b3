package pane

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/project"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/panes/internal/checkout"
	"github.com/hailmux/hailmux/panes/internal/store"
)

const (
	// fixKeyPrefix starts the key of each prompt that holds a failure. The run's
	// id follows, so that one failure is one prompt, however many give it.
	fixKeyPrefix = "hailmux-check-"
	// promptOutput is how much of a failure's output the agent gets, in bytes.
	promptOutput = 16 << 10
	// firstLookWait is how long a result waits for git's first word on a checkout.
	firstLookWait = 2 * time.Second
)

// RunCheck runs the project's check in the pane's checkout.
func (p *Pane) RunCheck(ctx context.Context, _ api.PaneRef) (result api.CheckResult, err error) {
	err = p.checking(ctx, func(ctx context.Context, c *checkout.Checkout, settings checkout.CheckSettings) error {
		result, err = c.Check(ctx, settings)
		return err
	})
	if err == nil { // A caller who lists the panes next must find the result there, also in a pane that is new.
		p.untilFor(firstLookWait, func() bool { return p.checkout == nil || p.Snapshot().Info.Work != nil })
	}
	return result, err
}

// RequireCheck is [checkout.Checkout.RequireCheck] with the pane's environment.
func (p *Pane) RequireCheck(ctx context.Context) error {
	err := p.checking(ctx, func(ctx context.Context, c *checkout.Checkout, settings checkout.CheckSettings) error {
		return c.RequireCheck(ctx, settings)
	})
	if api.CodeOf(err) == api.CodeNoCheck {
		return nil
	}
	return err
}

// StartCheck returns once the check runs, or has ended. The run outlasts the caller.
func (p *Pane) StartCheck(ctx context.Context, ref api.PaneRef) (api.Nothing, error) {
	running, ended := context.WithCancelCause(ctx)
	defer ended(nil)
	go func() {
		_, err := p.RunCheck(context.WithoutCancel(ctx), ref)
		ended(err)
	}()
	err := p.await(running, func() bool { return p.checkout != nil && p.checkout.IsChecking() })
	if err != nil && running.Err() != nil {
		err = context.Cause(running)
	}
	if errors.Is(err, context.Canceled) { // It has run already, or the caller has left.
		err = ctx.Err()
	}
	return api.Nothing{}, err
}

// StopCheck ends the run in the pane's checkout, whoever waits for it.
func (p *Pane) StopCheck(context.Context, api.PaneRef) (api.Nothing, error) {
	c, err := p.Checkout()
	if err == nil {
		c.StopCheck()
	}
	return api.Nothing{}, err
}

// LastCheck returns the last check of the pane's checkout, or nil.
func (p *Pane) LastCheck(ctx context.Context, _ api.PaneRef) (*api.CheckResult, error) {
	c, err := p.Checkout()
	if err != nil {
		return nil, err
	}
	return c.LastCheck(ctx), nil
}

// SendCheck gives the last failure to the pane's agent.
func (p *Pane) SendCheck(ctx context.Context, _ api.PaneRef) (api.Turn, error) {
	c, err := p.Checkout()
	if err != nil {
		return api.Turn{}, err
	}
	failure, run, found := c.LastFailure(ctx)
	if !found {
		return api.Turn{}, api.Errorf(api.CodeRefused, "no check has failed, so there is nothing to give to the agent")
	}
	return p.SendToAgent(ctx, api.SendParams{Text: fixPrompt(failure), Key: fixKeyPrefix + run})
}

func fixPrompt(failure api.CheckResult) string {
	output := project.NewOutput(promptOutput)
	_, _ = output.Write([]byte(failure.Output))
	prompt := fmt.Sprintf("Fix the cause of this failure, and do not weaken the check. At the top of this checkout, %s.\n\nThe command:\n%s\n\nIts output:\n%s",
		failure.Summary(), plain.Indent(string(failure.Command)), plain.Indent(cmp.Or(output.Text(), "(none)")))
	if failure.Stale {
		prompt += "\n\nFiles have changed since that check began."
	}
	return prompt
}

// checking runs work that waits for a check. The work's context ends with the
// pane too, and the pane's end waits for the work.
func (p *Pane) checking(ctx context.Context, work func(context.Context, *checkout.Checkout, checkout.CheckSettings) error) error {
	c, err := p.Checkout()
	if err != nil {
		return err
	}
	// With no check to run, the environment does not matter.
	if _, err := project.Check(p.shared.Dirs, c.Project); err != nil {
		return err
	}
	env, err := p.checkEnv(c.Top, rpc.PeerOf(ctx).Env)
	if err != nil {
		return err
	}
	err = p.call(func() error {
		p.checks.Add(1)
		return nil
	})
	if err != nil {
		return err
	}
	defer p.checks.Done()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stop := context.AfterFunc(p.active, cancel)
	defer stop()
	err = work(ctx, c, checkout.CheckSettings{Env: env, Timeout: p.shared.Config.Get().Check.Timeout})
	return cmp.Or(context.Cause(p.active), err)
}

// checkEnv is the environment that the pane's process would get in a folder, with its profile's variables.
func (p *Pane) checkEnv(dir string, clientEnv []string) ([]string, error) {
	record := p.Snapshot().Record
	l, err := p.restored(record.NextLaunch(), clientEnv, p.shownIn())
	if err != nil {
		return nil, api.Errorf(api.CodeRefused, "the check needs the environment of pane %s, but %v; %s", p.ID, err, p.waysOn(record))
	}
	env, _ := p.environ(store.Pane{Launch: l}, dir, clientEnv) // A lack of ports was reported as the pane opened.
	if l.Profile == "" || l.Agent == "" {
		return p.withProfileEnv(env, l.Profile), nil
	}
	_, how, err := launch.Describe(p.shared.Config.Get(), api.Spec{Agent: l.Agent, Profile: l.Profile, Env: env})
	return how.Env, err
}
