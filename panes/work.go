package panes

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/panes/internal/pane"
)

var shells = strings.Fields("sh ash dash bash zsh fish ksh mksh oksh csh tcsh nu elvish xonsh pwsh")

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
	if argv := proc.Args(root.PID); len(argv) > 0 && !isInteractiveShell(argv) {
		return append(names, programName(argv))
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
		if argv := proc.Args(id.PID); len(argv) > 0 && !slices.Contains(names, programName(argv)) {
			names = append(names, programName(argv))
		}
	}
	return names
}

// isInteractiveShell reports whether argv runs a shell, and gives it no script.
func isInteractiveShell(argv []string) bool {
	for i := 1; i < len(argv); i++ {
		isStartupCode := argv[i-1] == "--rcfile" || argv[i-1] == "--init-command"
		if !isStartupCode && !strings.HasPrefix(argv[i], "-") {
			return false
		}
	}
	return slices.Contains(shells, programName(argv))
}

// programName drops the dash that marks a login shell.
func programName(argv []string) string { return strings.TrimPrefix(filepath.Base(argv[0]), "-") }
