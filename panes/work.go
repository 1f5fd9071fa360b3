package panes

import (
	"context"
	"slices"

	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/panes/internal/pane"
)

func work(p *pane.Pane, _ context.Context, _ api.PaneRef) (api.PaneWork, error) {
	return api.PaneWork{Programs: programs(p.Snapshot()), Draft: p.HasDraft()}, nil
}

// programs names what runs in a pane: its command, or else its shell's jobs,
// whether in front, in the background or stopped. An agent is left out, since
// its state says whether it is at work.
func programs(now *pane.Snapshot) []string {
	names := []string{}
	root := now.Record.Process
	if now.Info.PID == nil || now.Record.AgentProcess() == root {
		return names
	}
	if argv := proc.Args(root.PID); len(argv) > 0 && !launch.IsInteractiveShell(argv) {
		return append(names, launch.ProgramName(argv))
	}
	var agentLine []proc.Info
	if a := now.Record.ShellAgent; a != nil {
		agentLine = proc.Ancestors(a.Process.PID)
	}
	for _, id := range proc.Family(root.PID) {
		info, err := proc.Lookup(id.PID)
		isJob := err == nil && info.Parent == root.PID
		if !isJob || slices.Contains(agentLine, info) {
			continue
		}
		if argv := proc.Args(id.PID); len(argv) > 0 && !slices.Contains(names, launch.ProgramName(argv)) {
			names = append(names, launch.ProgramName(argv))
		}
	}
	return names
}
