package agent

import (
	"context"
	"os/exec"
	"slices"

	"github.com/hailmux/hailmux/internal/sys/bounded"
)

// Rejected returns the part of hailmux's wiring that a failed start complains
// of in output, or "". Launch again with it added to [Launch.Without].
func (a *Agent) Rejected(output string) string {
	if a.Program.Rejected == nil {
		return ""
	}
	return a.Program.Rejected(output)
}

// Rehearse returns the wiring that the installed agent rejects, for [Launch.Without].
// It is for a caller that will become the agent, and so cannot launch it again.
func Rehearse(ctx context.Context, a *Agent, l Launch) []string {
	if a.Program.DryRun == nil {
		return l.Without
	}
	l.Args = nil
	// The agent names only the first thing that it rejects, so each takes a run.
	for {
		rejected := a.Rejected(dryRun(ctx, a, l))
		if rejected == "" || slices.Contains(l.Without, rejected) {
			return l.Without
		}
		l.Without = append(l.Without, rejected)
	}
}

// dryRun returns what the agent prints. Any other failure is left for the real launch to report.
func dryRun(ctx context.Context, a *Agent, l Launch) string {
	plan, err := Prepare(a, l)
	if err != nil {
		return ""
	}
	cmd := exec.CommandContext(ctx, plan.Argv[0], slices.Concat(plan.Argv[1:], a.Program.DryRun)...)
	cmd.Env = plan.Environ(l.Env)
	cmd.WaitDelay = outputCloseTimeout
	output := bounded.Output{Limit: maxAnswer}
	cmd.Stdout = &output
	cmd.Stderr = &output
	_ = cmd.Run()
	return string(output.Kept)
}
