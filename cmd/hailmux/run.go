package main

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/run"
	"github.com/hailmux/hailmux/internal/api"
)

func init() {
	addCommand(groupTurns, runCommand)
	addCommand(groupHidden, role(run.WatchdogCommand, run.Watchdog))
}

type runFlags struct {
	run.Options
	report       run.Reporter
	onQuestion   string
	json, attach bool
}

func runCommand() *cobra.Command {
	f := &runFlags{report: run.Reporter{Began: time.Now()}}
	cmd := &cobra.Command{
		Use: "run PROMPT [-- ARGS...]", Short: "Start an agent, run one turn, and end it",
		Long: "Starts an agent, runs one turn, prints the answer and ends the agent.\nPROMPT may be - for standard input. ARGS go to the agent as they are.",
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.settle(cmd, args); err != nil {
				return exitError{code: f.report.Fail(err)}
			}
			f.Agents = agents
			return exitError{code: run.Run(f.Options, &f.report)}
		},
	}
	// Even a mistake in the flags gets its one record, in the format that was asked for.
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		lenient := pflag.NewFlagSet("", pflag.ContinueOnError)
		lenient.ParseErrorsAllowlist.UnknownFlags = true
		f.formatFlags(lenient)
		_ = lenient.Parse(os.Args[1:])
		_ = f.settleFormat()
		return exitError{code: f.report.Fail(usageError("%v; see `hailmux run --help`", err))}
	})
	f.add(cmd)
	return cmd
}

func (f *runFlags) formatFlags(flags *pflag.FlagSet) {
	flags.StringVar(&f.report.Format, "output", run.FormatText, "the `format`: text, json, jsonl or envelope")
	flags.BoolVar(&f.json, "json", false, "the same as --output json")
}

func (f *runFlags) add(cmd *cobra.Command) {
	specFlags(cmd, &f.Spec)
	flags := cmd.Flags()
	f.formatFlags(flags)
	flags.StringVar(&f.Spec.Agent, "agent", "", strings.Join(agents.Names(), ", ")+" (default: the configured one, or the first installed)")
	flags.StringVar(&f.Spec.Prompt, "prompt", "", "the prompt, in place of PROMPT")
	flags.BoolVar(&f.report.Stream, "stream", false, "print each message as it arrives")
	flags.BoolVar(&f.report.Verbose, "verbose", false, "report progress on stderr")
	flags.BoolVar(&f.Head, "head", false, "mirror the agent's own screen, byte for byte, to stderr")
	flags.BoolVar(&f.attach, "attach", false, "open the interface on the pane while it runs")
	flags.BoolVar(&f.Keep, "keep", false, "leave the pane open")
	flags.StringVar(&f.Spec.Resume, "resume", "", "continue the session with this `id`")
	flags.BoolVar(&f.Spec.Ephemeral, "ephemeral", false, "leave nothing of hailmux's own behind")
	flags.StringVar(&f.Conversation, "conversation", "", "continue the session last used with this `key`")
	flags.StringVar(&f.RunID, "run-id", "", "run at most once for this `key`; a repeat prints the first outcome")
	flags.BoolVar(&f.RetryFailed, "retry-failed", false, "with --run-id, run again if the first failed")
	flags.StringVar(&f.onQuestion, "on-question", "fail", "at a question, `fail`, or wait for the inbox")
	flags.Var((*durationFlag)(&f.Timeout), "timeout", "the limit for the whole run")
	flags.Var((*durationFlag)(&f.IdleTimeout), "idle-timeout", "the limit for a stretch with no progress")
	flags.BoolVar(&f.Print, "print", false, "use the agent's non-interactive mode")
	flags.StringVar(&f.Schema, "schema", "", "a JSON schema `file` for the answer; implies --print")
	_ = cmd.RegisterFlagCompletionFunc("agent", cobra.FixedCompletions(agents.Names(), cobra.ShellCompDirectiveNoFileComp))
}

func (f *runFlags) settleFormat() error {
	if f.json {
		f.report.Format = run.FormatJSON
	}
	if format := f.report.Format; !slices.Contains([]string{run.FormatText, run.FormatJSON, run.FormatJSONL, run.FormatEnvelope}, format) {
		f.report.Format = run.FormatText
		return usageError("--output takes text, json, jsonl or envelope, not %q", format)
	}
	return nil
}

func (f *runFlags) settle(cmd *cobra.Command, args []string) (err error) {
	if err := f.settleFormat(); err != nil {
		return err
	}
	f.Print = f.Print || f.Schema != "" || f.report.Format == run.FormatEnvelope
	f.WaitAtQuestions = f.onQuestion == "wait"
	if err := f.conflict(); err != nil {
		return err
	}
	if err := f.takePrompt(cmd, args); err != nil {
		return err
	}
	if f.attach {
		if _, err := attachable(); err != nil {
			return usageError("%v", err)
		}
		f.Show = func(ctx context.Context, pane string) {
			cmd.SetContext(ctx)
			_ = openInterface(cmd, api.Start{Focus: pane}) // the run goes on without it
		}
	}
	// With no --cwd, a session that is continued stays in its own folder.
	cwd := f.Spec.Cwd
	if err = resolvePaths(&f.Spec); cwd == "" {
		f.Spec.Cwd = ""
	}
	return err
}

func (f *runFlags) takePrompt(cmd *cobra.Command, args []string) (err error) {
	dash := cmd.ArgsLenAtDash()
	if dash < 0 {
		dash = len(args)
	}
	if f.Spec.Prompt == "" && len(args) > 0 {
		f.Spec.Prompt, args, dash = args[0], args[1:], dash-1
	}
	if f.Spec.Args = args; dash > 0 {
		return usageError("unexpected %q; quote the prompt, and put -- before the agent's own arguments", args[0])
	}
	switch f.Spec.Prompt, err = readPrompt(cmd, f.Spec.Prompt); {
	case err != nil:
		return err
	case strings.TrimSpace(f.Spec.Prompt) == "":
		return usageError("give a prompt, or - to read it from standard input")
	case len(f.Spec.Prompt) > api.MaxPrompt:
		return usageError("a prompt may be at most %d MiB", api.MaxPrompt>>20)
	}
	return nil
}

// readPrompt is textArg, but a signal while it waits for standard input is an error.
func readPrompt(cmd *cobra.Command, arg string) (string, error) {
	ctx, stop := interruptible(cmd)
	defer stop()
	var text string
	read := make(chan error, 1)
	go func() {
		var err error
		text, err = textArg(arg)
		read <- err
	}()
	select {
	case err := <-read:
		return text, err
	case <-ctx.Done():
		return "", run.ErrInterrupted
	}
}

func (f *runFlags) conflict() error {
	for _, rule := range []struct {
		broken bool
		text   string
	}{
		{f.onQuestion != "fail" && f.onQuestion != "wait", "--on-question takes fail or wait"},
		{f.Spec.Resume != "" && f.Conversation != "", "give either --resume or --conversation"},
		{f.Spec.Ephemeral && (f.Keep || f.RunID != ""), "--ephemeral leaves nothing behind, so it cannot go with --keep or --run-id"},
		{f.RetryFailed && f.RunID == "", "--retry-failed needs --run-id"},
		{f.Head && f.attach, "give either --head or --attach"},
		{f.Head && f.Spec.Host != "", "--head is for this machine only; use `hailmux head HOST:PANE`"},
		{f.Print && (f.Head || f.attach || f.Keep || f.Spec.Record != ""), "print mode has no pane, so it cannot go with --head, --attach, --keep or --record"},
		{f.Print && f.Spec.Host != "", "print mode is for this machine only; run hailmux through ssh instead"},
	} {
		if rule.broken {
			return usageError("%s", rule.text)
		}
	}
	return nil
}
