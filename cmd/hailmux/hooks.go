package main

import (
	"cmp"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/hookinstall"
	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// hooksReport is one agent's line. State is null if its settings cannot be read.
type hooksReport struct {
	Agent   string         `json:"agent"`
	State   api.NullString `json:"state"`
	Changed bool           `json:"changed"`
	File    string         `json:"file"`
	Error   api.NullString `json:"error"`
}

// hooksEdit changes an agent's settings, and reports whether there was anything to change.
type hooksEdit func(*hookinstall.Settings) (changed bool, err error)

func hooksCommand() *cobra.Command {
	changeNothing := func(*hookinstall.Settings) (bool, error) { return false, nil }
	return parentCommand("hooks", "Put hooks in the agents' own settings, for wrappers that drop hailmux's wiring",
		hooksSubcommand("install", "Add the hooks, for each agent that is set up here", isSetUp, (*hookinstall.Settings).Install),
		hooksSubcommand("uninstall", "Remove the hooks, and nothing else", takesHooks, (*hookinstall.Settings).Uninstall),
		hooksSubcommand("status", "Say whose settings have the hooks", takesHooks, changeNothing))
}

// hooksSubcommand edits the settings of the agent that --agent names, or else of each that byDefault picks.
func hooksSubcommand(use, short string, byDefault func(*agent.Agent) bool, edit hooksEdit) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs}
	name := cmd.Flags().String("agent", "", "only for this `agent`")
	_ = cmd.RegisterFlagCompletionFunc("agent", completeAgent)
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		if os.Getenv("HOME") == "" {
			return usageError("HOME is not set, so the agents' settings cannot be found; set it")
		}
		chosen, err := chooseAgents(*name, byDefault)
		if err != nil {
			return err
		}
		// One agent whose settings are refused does not stop the others.
		var reports []hooksReport
		for _, a := range chosen {
			reports = append(reports, editHooks(a, edit))
		}
		failed := slices.ContainsFunc(reports, func(r hooksReport) bool { return r.Error != "" })
		return exitAfterReport(failed, printHooks(reports, *asJSON))
	}
	return cmd
}

func chooseAgents(name string, byDefault func(*agent.Agent) bool) (agent.Registry, error) {
	if name != "" {
		named := knownAgents().Named(name)
		if named == nil {
			return nil, usageError("there is no agent %q; use one of %s", name, agentNames())
		}
		return agent.Registry{named}, nil
	}
	var chosen agent.Registry
	for _, a := range agents {
		if byDefault(a) {
			chosen = append(chosen, a)
		}
	}
	if len(chosen) == 0 {
		return nil, api.Errorf(api.CodeNoAgent, "no agent is set up here; install one, or give --agent one of %s", agentNames())
	}
	return chosen, nil
}

func takesHooks(a *agent.Agent) bool { return a.Settings.HookFile != "" }

// isSetUp reports whether an agent that takes hooks is on PATH, or has a home
// folder. A wrapper may hide it from PATH.
func isSetUp(a *agent.Agent) bool {
	if !takesHooks(a) {
		return false
	}
	if _, err := agent.Find(a, os.Environ()); err == nil {
		return true
	}
	_, err := os.Stat(a.Home(os.Environ()))
	return err == nil
}

func editHooks(a *agent.Agent, edit hooksEdit) hooksReport {
	report := hooksReport{Agent: a.Name, File: hookinstall.Path(a, os.Environ())}
	settings, err := hookinstall.Read(a, os.Environ())
	if err == nil {
		report.Changed, err = edit(settings)
	}
	if err != nil {
		report.Error = api.NullString(err.Error())
		output.Warn(err.Error())
	}
	// The files are read again, so that the report says what is really in them.
	after, err := hookinstall.Read(a, os.Environ())
	if err != nil {
		return report
	}
	state := after.State()
	report.State = api.NullString(state)
	if report.Changed && state == hookinstall.Installed && a.Settings.Caveat != "" {
		output.Warn(a.Settings.Caveat)
	}
	return report
}

func printHooks(reports []hooksReport, asJSON bool) error {
	if asJSON {
		return output.JSON(reports)
	}
	rows := [][]string{{"AGENT", "HOOKS", "FILE"}}
	for _, r := range reports {
		state := cmp.Or(string(r.State), "unreadable")
		if r.Changed {
			state = "now " + state
		}
		rows = append(rows, []string{r.Agent, state, r.File})
	}
	return output.Table(rows)
}
