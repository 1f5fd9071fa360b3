package main

import (
	"context"
	"io"
	"os"

	"github.com/charmbracelet/colorprofile"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/doctor"
	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/version"
	"github.com/hailmux/hailmux/internal/terminal"
)

func doctorCommand() *cobra.Command {
	var asJSON *bool
	cmd := homeCommand("doctor", "Try the terminal, config, agents, hooks, index and hosts", func(ctx context.Context, dirs home.Dirs) error {
		var bar indexBar
		report := doctor.Run(ctx, dirs, agents, bar.show)
		bar.erase()
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return exitAfterReport(!report.OK, printDoctorReport(report, *asJSON))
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
