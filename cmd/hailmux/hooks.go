package main

import (
	"cmp"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/hookinstall"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

func init() { addCommand(groupUpkeep, hooksCommand) }

// hooksReport is one agent's line. State is null if its settings cannot be read.
type hooksReport struct {
	Agent   string         `json:"agent"`
	State   api.NullString `json:"state"`
	Changed bool           `json:"changed"`
	File    string         `json:"file"`
	Error   api.NullString `json:"error"`
}

// hooksEdit changes an agent's settings, and reports whether there was anything to change.
type hooksEdit func(*hookinstall.Settings) (bool, error)

func hooksCommand() *cobra.Command {
	return parentCommand("hooks", "Put hooks in the agents' own settings, for wrappers that drop hailmux's wiring",
		hooksSubcommand("install", "Add the hooks, for each agent that is set up here", usedAgents, (*hookinstall.Settings).Install),
		hooksSubcommand("uninstall", "Remove the hooks, and nothing else", hookedAgents, (*hookinstall.Settings).Uninstall),
		hooksSubcommand("status", "Say whose settings have the hooks", hookedAgents, func(*hookinstall.Settings) (bool, error) { return false, nil }))
}

func hooksSubcommand(use, short string, unnamed func() agent.Registry, edit hooksEdit) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs}
	name, asJSON := cmd.Flags().String("agent", "", "only this agent"), jsonFlag(cmd)
	completeFrom(cmd, "agent", agents.Names()...)
	cmd.RunE = func(*cobra.Command, []string) error {
		chosen, names := unnamed(), strings.Join(agents.Names(), ", ")
		switch a := agents.Named(*name); {
		case os.Getenv("HOME") == "":
			return usageError("HOME is not set, so the agents' settings cannot be found; set it")
		case a != nil:
			chosen = agent.Registry{a}
		case *name != "":
			return usageError("there is no agent %q; use one of %s", *name, names)
		case len(chosen) == 0:
			return api.Errorf(api.CodeNoAgent, "no agent is set up here; install one, or give --agent one of %s", names)
		}
		return editHooks(chosen, edit, *asJSON)
	}
	return cmd
}

// usedAgents are those on PATH, and those with a home, which a wrapper may hide from it.
func usedAgents() (used agent.Registry) {
	for _, a := range hookedAgents() {
		_, missing := agent.Find(a, os.Environ())
		if _, homeless := os.Stat(a.Home(os.Environ())); missing == nil || homeless == nil {
			used = append(used, a)
		}
	}
	return used
}

// editHooks goes on after an agent whose settings are refused.
func editHooks(chosen agent.Registry, edit hooksEdit, asJSON bool) (failure error) {
	var reports []hooksReport
	rows := [][]string{{"AGENT", "HOOKS", "FILE"}}
	for _, a := range chosen {
		r := hooksReport{Agent: a.Name, File: hookinstall.Path(a, os.Environ())}
		settings, err := hookinstall.Read(a, os.Environ())
		if err == nil {
			r.Changed, err = edit(settings)
		}
		if now, err := hookinstall.Read(a, os.Environ()); err == nil {
			r.State = api.NullString(now.State())
		}
		if err != nil {
			r.Error, failure = api.NullString(err.Error()), exitError{code: exitFailure}
			warn("%v", err)
		}
		state := cmp.Or(string(r.State), "unreadable")
		if r.Changed {
			state = "now " + state
		}
		if caveat := a.Settings.Caveat; r.Changed && hookinstall.State(r.State) == hookinstall.Installed && caveat != "" {
			warn("%s", caveat)
		}
		reports, rows = append(reports, r), append(rows, []string{r.Agent, state, r.File})
	}
	if asJSON {
		return cmp.Or(printJSON(reports), failure)
	}
	return cmp.Or(printTable(rows), failure)
}

// hookedAgents returns the agents that have a file to install hooks in.
func hookedAgents() (hooked agent.Registry) {
	for _, a := range agents {
		if a.Settings.HookFile != "" {
			hooked = append(hooked, a)
		}
	}
	return hooked
}
