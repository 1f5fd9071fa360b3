package main

import (
	"io"
	"os"

	"github.com/charmbracelet/colorprofile"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/doctor"
	"github.com/hailmux/hailmux/internal/sys/home"
)

func init() { addCommand(groupUpkeep, doctorCommand) }

func doctorCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "doctor", Short: "Try the terminal, config, agents, hooks, index and hosts", Args: cobra.NoArgs}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		dirs, err := home.Find()
		if err != nil {
			return err
		}
		ctx, stop := interruptible(cmd)
		defer stop()
		var bar indexBar
		found := doctor.Run(ctx, dirs, agents, bar.show)
		bar.erase()
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case *asJSON:
			err = printJSON(found)
		default:
			width, _, _ := term.GetSize(int(os.Stdout.Fd()))
			_, err = io.WriteString(colorprofile.NewWriter(os.Stdout, os.Environ()), found.Text(width))
		}
		if err == nil && !found.OK {
			return exitError{code: exitFailure}
		}
		return err
	}
	return cmd
}
