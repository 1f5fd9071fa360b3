package main

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/api"
)

func init() { addCommand(groupTurns, answerCommand) }

func answerCommand() *cobra.Command {
	var (
		params  api.AnswerParams
		timeout durationFlag
	)
	cmd := &cobra.Command{
		Use:   "answer PANE [allow|deny|N[,N...]]",
		Short: "Answer the question that an agent waits at",
		Long: "Answer the open question, and return once it has closed. allow allows once, deny is\n" +
			"the dialog's own No, and N counts the options that `hailmux ls --json` shows from 1.",
		Args: cobra.RangeArgs(1, 2),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 1 {
				return []string{"allow", "deny"}, cobra.ShellCompDirectiveNoFileComp
			}
			return completePane(cmd, args, typed)
		},
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			params.Pane = args[0]
			if len(args) == 2 {
				if params.Effect, params.Options, err = parseChoice(args[1]); err != nil {
					return err
				}
			} else if params.Text == "" {
				return usageError("answer needs allow, deny, an option's number or --text")
			}
			if params.Text, err = textArg(params.Text); err != nil {
				return err
			}
			conn, err := dial()
			if err != nil {
				return err
			}
			defer conn.Close()
			ctx, stop := waiting(cmd, timeout)
			defer stop()
			_, err = api.Answer.Call(ctx, conn, params) // never repeated: the next question may be another
			return err
		},
	}
	cmd.Flags().StringVar(&params.Text, "text", "", "a free answer, or the instruction that follows a denial")
	cmd.Flags().BoolVar(&params.Always, "always", false, "permit an option that the agent will remember")
	cmd.Flags().StringVar(&params.Question, "question", "", "answer only the question with this `id`")
	cmd.Flags().Var(&timeout, "timeout", "stop waiting after this long, with exit code 124")
	return cmd
}

func parseChoice(choice string) (effect api.Effect, options []int, err error) {
	if effect = api.Effect(choice); effect == api.EffectAllow || effect == api.EffectDeny {
		return effect, nil, nil
	}
	for word := range strings.SplitSeq(choice, ",") {
		n, err := strconv.Atoi(strings.TrimSpace(word))
		if err != nil || n < 1 {
			return "", nil, usageError("%q is not allow, deny or option numbers from 1; give a free answer with --text", choice)
		}
		options = append(options, n)
	}
	return "", options, nil
}
