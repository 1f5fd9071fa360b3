package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/api"
)

func init() { addCommand(groupPanes, newCommand) }

func newCommand() *cobra.Command {
	var spec api.Spec
	cmd := &cobra.Command{
		Use:       "new [" + strings.Join(agents.Names(), "|") + "] [-- ARGS...]",
		Short:     "Start an agent, a command or a shell, and print the pane's id",
		Long:      "Starts an agent, with ARGS as they are. With no agent, ARGS are the command to run,\nand with neither it is your shell.",
		ValidArgs: agents.Names(),
	}
	specFlags(cmd, &spec)
	cmd.Flags().StringVar(&spec.Prompt, "prompt", "", "a first prompt; - reads standard input")
	show := cmd.Flags().Bool("attach", false, "open the interface on it")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if err := whatToRun(&spec, args, cmd.ArgsLenAtDash()); err != nil {
			return err
		}
		if spec.Prompt, err = textArg(spec.Prompt); err != nil {
			return err
		}
		if *show {
			if _, err := attachable(); err != nil {
				return err
			}
		}
		opened, err := openPane(cmd, spec)
		switch {
		case err != nil:
			return err
		case *show:
			return openInterface(cmd, api.Start{Focus: opened.Pane.ID})
		case *asJSON:
			return printJSON(opened.Pane)
		}
		_, err = fmt.Println(opened.Pane.ID)
		return err
	}
	return cmd
}

// whatToRun sorts the words before and after "--" into the spec.
func whatToRun(spec *api.Spec, args []string, dash int) error {
	if dash < 0 {
		dash = len(args)
	}
	switch {
	case dash > 0 && agents.Named(args[0]) == nil:
		return usageError("%q is not an agent; use %s, or put -- before a command", args[0], strings.Join(agents.Names(), ", "))
	case dash > 1:
		return usageError("unexpected %q; put -- before the agent's own arguments, or use --prompt", args[1])
	case dash == 1:
		spec.Agent, spec.Args = args[0], args[1:]
	case spec.Profile != "":
		spec.Args = args
	default:
		spec.Command = args
	}
	return nil
}

func openPane(cmd *cobra.Command, spec api.Spec) (api.Opened, error) {
	if err := resolvePaths(&spec); err != nil {
		return api.Opened{}, err
	}
	ctx, stop := interruptible(cmd)
	defer stop()
	conn, err := connect(ctx)
	if err != nil {
		return api.Opened{}, err
	}
	defer conn.Close()
	opened, err := api.Open.Call(ctx, conn, spec)
	for _, warning := range opened.Warnings {
		warn("%s", warning)
	}
	return opened, err
}
