package main

import (
	"crypto/rand"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
)

func init() { addCommand(groupTurns, sendCommand) }

func sendCommand() *cobra.Command {
	var (
		flags   turnFlags
		command bool
	)
	cmd := &cobra.Command{
		Use:   "send PANE TEXT",
		Short: "Queue a prompt and print its turn's id",
		Long: "Queue a prompt and print its turn's id. TEXT of - is standard input; put -- before\n" +
			"text that starts with a dash. A pane with no agent gets the text and Enter at once.",
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: completePane,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := flags.check(); err != nil {
				return err
			}
			text, err := textArg(args[1])
			if err != nil {
				return err
			}
			ctx, stop := waiting(cmd, flags.timeout)
			defer stop()
			turn, err := api.Send.Call(ctx, rpc.Dialer(dial), api.SendParams{Pane: args[0], Text: text, Command: command, Key: rand.Text()})
			switch {
			case err != nil:
				return err
			case flags.wait:
				return flags.printResult(ctx, args[0], turn.ID)
			case flags.json:
				return printJSON(turn)
			}
			_, err = fmt.Println(turn.ID)
			return err
		},
	}
	flags.add(cmd)
	cmd.Flags().BoolVar(&command, "command", false, "let a leading / or ! mean what it does to the agent")
	return cmd
}
