package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/charmbracelet/colorprofile"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/doctor"
	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/version"
	"github.com/hailmux/hailmux/internal/terminal"
	"github.com/hailmux/hailmux/panes"
)

func configCommand() *cobra.Command {
	return parentCommand("config", "Find, check and explain the config file",
		homeCommand("path", "Print where the config file goes", printConfigPath),
		&cobra.Command{Use: "check [FILE]", Short: "Report the first mistake in the config, or in an agent's file", Args: cobra.MaximumNArgs(1), RunE: checkConfig},
		&cobra.Command{Use: "defaults", Short: "Print every option with its help and default", Args: cobra.NoArgs, RunE: printConfigDefaults})
}

func printConfigPath(_ context.Context, dirs home.Dirs) error { return output.Line(dirs.ConfigFile()) }

func printConfigDefaults(*cobra.Command, []string) error {
	_, err := fmt.Print(config.Defaults(agents))
	return err
}

func checkConfig(_ *cobra.Command, args []string) error {
	dirs, err := home.Find()
	if err != nil {
		return err
	}
	path := dirs.ConfigFile()
	named := len(args) == 1
	if named {
		path = args[0]
	}
	_, statErr := os.Stat(path)
	if statErr != nil && named {
		return usageError("%v", statErr)
	}
	if named && config.IsAgentFile(path) {
		return checkAgentFile(path)
	}
	settings, err := config.Load(path, agents)
	if err != nil {
		return usageError("%v", err)
	}
	if mistakes := config.AgentMistakes(path, agents); len(mistakes) > 0 {
		return usageError("%v", mistakes[0])
	}
	for _, warning := range settings.Warnings() {
		output.Warn(warning)
	}
	if statErr != nil {
		return output.Line(path, "does not exist, so the defaults apply")
	}
	return output.Line(path, "is valid")
}

func doctorCommand() *cobra.Command {
	var asJSON *bool
	cmd := homeCommand("doctor", "Try the terminal, config, agents, hooks, index and hosts", func(ctx context.Context, dirs home.Dirs) error {
		var bar indexBar
		report := doctor.Run(ctx, dirs, agents, bar.show)
		bar.erase()
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err := printDoctorReport(report, *asJSON); err != nil {
			return err
		}
		if !report.OK {
			return exitError{code: output.ExitFailure}
		}
		return nil
	})
	asJSON = jsonFlag(cmd)
	return cmd
}

func printDoctorReport(report doctor.Report, asJSON bool) error {
	if asJSON {
		return output.JSON(report)
	}
	width, _, _ := term.GetSize(int(os.Stdout.Fd())) // A pipe has none, and gets no wrapping.
	out := colorprofile.NewWriter(os.Stdout, os.Environ())
	if output.IsTerminal(os.Stdout) {
		out.Profile = terminal.Colors(os.Environ())
	}
	_, err := io.WriteString(out, report.Text(width))
	return err
}

func versionCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "version", Short: "Print the version", Args: cobra.NoArgs}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		if *asJSON {
			return output.JSON(rpc.Hello{Protocol: rpc.Protocol, Version: version.String()})
		}
		return output.Line("hailmux", version.String())
	}
	return cmd
}

func replayCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "replay --agent AGENT DIR", Short: "Print the states that a recording goes through", Args: cobra.ExactArgs(1)}
	name := cmd.Flags().String("agent", "", "the `agent` that was recorded")
	explain := cmd.Flags().Bool("explain", false, "print every signal, not only the changes")
	cmd.RunE = func(_ *cobra.Command, args []string) error { return replay(*name, args[0], *explain) }
	return cmd
}

// replayLine is one line of what `replay` prints.
type replayLine struct {
	Seconds float64   `json:"t"`
	State   api.State `json:"state"`
	Source  string    `json:"source,omitempty"`
	Text    string    `json:"text,omitempty"`
}

func replay(name, dir string, explain bool) error {
	recorded := knownAgents().Named(name)
	if recorded == nil {
		return usageError("--agent must be one of %s", agentNames())
	}
	if recorded.Mistake != nil {
		return usageError("%v", recorded.Mistake)
	}
	var last api.State
	var printErr error
	skipped, err := panes.Replay(dir, recorded, func(step panes.ReplayStep) {
		milliseconds := step.At.Round(time.Millisecond).Milliseconds()
		line := replayLine{Seconds: float64(milliseconds) / 1000, State: step.State}
		if explain && step.Reason != nil {
			line.Source = step.Reason.Source
			line.Text = step.Reason.Text
		}
		isNews := line.State != last || line.Source != ""
		if isNews && printErr == nil {
			last = line.State
			printErr = output.JSON(line)
		}
	})
	if skipped > 0 {
		output.Warnf("unreadable lines skipped in %s: %d", dir, skipped)
	}
	return cmp.Or(err, printErr)
}
