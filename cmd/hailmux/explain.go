package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
)

func init() { addCommand(groupPanes, explainCommand) }

func explainCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:               "explain PANE",
		Short:             "List the signals behind a pane's state, newest last",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completePane,
		RunE: func(cmd *cobra.Command, args []string) error {
			reasons, err := call(cmd, api.Explain, api.PaneRef{Pane: args[0]})
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(append([]api.Reason{}, reasons...))
			case len(reasons) == 0:
				warn("%s has no signals: no agent runs there, or it has said nothing yet", args[0])
			}
			return printReasons(reasons)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	return cmd
}

func printReasons(reasons []api.Reason) error {
	for _, r := range reasons {
		line := fmt.Sprintf("%s  %-8s  %-7s  %s", r.Time.Local().Format("15:04:05.000"), r.State, r.Source, r.Text)
		if _, err := fmt.Println(plain.Text(line)); err != nil {
			return err
		}
	}
	return nil
}
