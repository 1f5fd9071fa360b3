package main

import (
	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
)

func modelCommand() *cobra.Command {
	cmd := paneCommand("model PANE", "Switch the model or the effort of one session", cobra.ExactArgs(1))
	cmd.Long = "Switch the model or the effort of a pane's session, and leave the agent's defaults alone.\n" +
		"During a turn the switch follows its end, and every later prompt waits for it.\n" +
		"With neither flag, print what the session has."
	var params api.SwitchParams
	cmd.Flags().StringVar(&params.Model, "model", "", "switch to this `model`")
	cmd.Flags().StringVar(&params.Effort, "effort", "", "switch to this reasoning `effort`")
	cmd.Flags().BoolVar(&params.Wait, "wait", false, "return only once the switch is made, or at a question with exit code 3")
	asJSON := jsonFlag(cmd)
	timeout := timeoutFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		params.Pane = args[0]
		ctx, stop := interruptibleWithin(cmd.Context(), *timeout)
		defer stop()
		if !cmd.Flags().Changed("model") && !cmd.Flags().Changed("effort") {
			pane, err := api.Get.Call(ctx, runningServer, api.PaneRef{Pane: params.Pane})
			if err != nil {
				return err
			}
			return printModel(pane, *asJSON)
		}
		switched, err := api.SwitchModel.Call(ctx, runningServer, params)
		if err != nil {
			return err
		}
		if params.Wait && switched.Question != nil {
			return questionExit(params.Pane, switched.Question)
		}
		return printSwitched(params.Pane, switched, *asJSON)
	}
	return cmd
}

func printModel(pane api.Pane, asJSON bool) error {
	if pane.Agent == "" {
		return api.Errorf(api.CodeRefused, "%s has no agent, so it has no model", pane.Name)
	}
	return printSwitched(pane.Name, api.Switched{Model: pane.Model, Effort: pane.Effort, Switch: pane.Switch, Question: pane.Question}, asJSON)
}

func printSwitched(pane string, switched api.Switched, asJSON bool) error {
	if asJSON {
		return output.JSON(switched)
	}
	return output.Line(plain.Line(pane + " " + switched.Words()))
}
