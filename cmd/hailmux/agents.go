package main

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/sys/home"
)

// knownAgents are the built-in agents and the user's, whether or not the config has a mistake.
var knownAgents = sync.OnceValue(func() agent.Registry {
	dirs, err := home.Find()
	if err != nil {
		return agents
	}
	known, _ := config.Agents(dirs.ConfigFile(), agents)
	return known
})

// agentsForHook looks at no file but that of the hook's own agent.
func agentsForHook(name string) agent.Registry {
	if i := slices.Index(agents.Names(), name); i >= 0 && agents[i].Definition == nil {
		return agents
	}
	dirs, err := home.Find()
	if err != nil {
		return agents
	}
	return config.WithAgent(dirs.ConfigFile(), agents, name)
}

func offeredAgents() []string { return knownAgents().Offered(os.Environ()).Names() }

// agentNames lists the agents for a message.
func agentNames() string { return strings.Join(offeredAgents(), ", ") }

func completeAgent(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return offeredAgents(), cobra.ShellCompDirectiveNoFileComp
}

// agentReport is one agent in what `agents --json` prints.
type agentReport struct {
	Name  string `json:"name"`
	Label string `json:"label"`
	// File defines it, unless it is built in. Mistake is the first in that file.
	File      api.NullString `json:"file"`
	Mistake   api.NullString `json:"mistake"`
	Installed bool           `json:"installed"`
	Path      api.NullString `json:"path"`
	Install   api.NullString `json:"install"`
	Can       []string       `json:"can"`
	Cannot    []agentLack    `json:"cannot"`
}

type agentLack struct {
	Name string `json:"name"`
	Why  string `json:"why"`
}

func agentsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "agents", Short: "List the agents, and what hailmux can do with each", Args: cobra.NoArgs}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		dirs, err := home.Find()
		if err != nil {
			return err
		}
		known, leftOut := config.Agents(dirs.ConfigFile(), agents)
		for _, err := range leftOut {
			output.Warn(err.Error())
		}
		var reports []agentReport
		for _, a := range known {
			reports = append(reports, reportAgent(a.Whole()))
		}
		if *asJSON {
			return output.JSONArray(reports)
		}
		return printAgents(reports)
	}
	return cmd
}

func reportAgent(a *agent.Agent) agentReport {
	report := agentReport{Name: a.Name, Label: a.Label, Install: api.NullString(a.Program.Install), Can: []string{}, Cannot: []agentLack{}}
	if a.IsUsers() {
		report.File = api.NullString(a.Definition.Path)
	}
	if a.Mistake != nil {
		report.Mistake = api.NullString(a.Mistake.Error())
		return report
	}
	path, err := agent.Find(a, os.Environ())
	report.Installed = err == nil
	report.Path = api.NullString(path)
	for _, ability := range a.Abilities() {
		if ability.Lack == "" {
			report.Can = append(report.Can, ability.Name)
		} else {
			report.Cannot = append(report.Cannot, agentLack{Name: ability.Name, Why: ability.Lack})
		}
	}
	return report
}

// printAgents gives one row to a built-in agent that is not installed, and a few to any other.
func printAgents(reports []agentReport) error {
	var rows [][]string
	for _, r := range reports {
		if r.Mistake != "" {
			rows = append(rows, []string{r.Name, "mistake", string(r.Mistake)})
			continue
		}
		about := r.Label + ", " + cmp.Or(string(r.File), "built in")
		if r.Installed {
			rows = append(rows, []string{r.Name, "installed", about})
		} else {
			rows = append(rows, []string{r.Name, "not installed", about})
		}
		if !r.Installed && r.File == "" {
			continue
		}
		rows = append(rows, []string{"", "can", cmp.Or(strings.Join(r.Can, ", "), "only start")})
		for _, lack := range r.Cannot {
			rows = append(rows, []string{"", "no " + lack.Name, lack.Why})
		}
	}
	return output.Table(rows)
}
