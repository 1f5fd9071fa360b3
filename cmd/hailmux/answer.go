package main

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/api"
)

func answerCommand() *cobra.Command {
	cmd := paneCommand("answer PANE [allow|deny|N[,N...]]", "Answer the question that an agent waits at", cobra.RangeArgs(1, 2))
	cmd.Long = "Answer the open question, and return once it has closed. allow allows once, deny is\n" +
		"the dialog's own No, and N counts the options that `hailmux ls --json` shows from 1."
	cmd.ValidArgsFunction = completePaneThen(string(api.EffectAllow), string(api.EffectDeny))
	var params api.AnswerParams
	cmd.Flags().StringVar(&params.Text, "text", "", "the `text` of a free answer, or of the instruction that follows a denial")
	cmd.Flags().BoolVar(&params.Always, "always", false, "permit an option that the agent will remember")
	cmd.Flags().StringVar(&params.Question, "question", "", "answer only the question with this `id`")
	timeout := timeoutFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		params.Pane = args[0]
		if len(args) == 1 && params.Text == "" {
			return usageError("answer needs allow, deny, an option's number or --text")
		}
		var err error
		if len(args) == 2 {
			if params.Effect, params.Options, err = parseChoice(args[1]); err != nil {
				return err
			}
		}
		if params.Text, err = textArg(params.Text); err != nil {
			return err
		}
		ctx, stop := interruptibleWithin(cmd.Context(), *timeout)
		defer stop()
		_, err = api.Answer.Call(ctx, runningServer, params)
		return err
	}
	return cmd
}

// parseChoice reads allow, deny, or numbers with commas between them.
func parseChoice(choice string) (api.Effect, []int, error) {
	if effect := api.Effect(choice); effect == api.EffectAllow || effect == api.EffectDeny {
		return effect, nil, nil
	}
	var options []int
	for word := range strings.SplitSeq(choice, ",") {
		n, err := strconv.Atoi(strings.TrimSpace(word))
		if err != nil || n < 1 {
			return "", nil, usageError("%q is not allow, deny or option numbers from 1; give a free answer with --text", choice)
		}
		options = append(options, n)
	}
	return "", options, nil
}
