package main

import (
	"context"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/run"
	"github.com/hailmux/hailmux/internal/api"
)

// runFlags are the flags of `run`, on their way to becoming its options.
type runFlags struct {
	run.Options
	report     run.Reporter
	onQuestion string
	asJSON     bool
	attach     bool
	stdin      bool
	images     imageFlag
}

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run PROMPT [-- ARGS...]",
		Short: "Start an agent, run one turn, and end it",
		Long: "Start an agent, run one turn, print the answer and end the agent.\n" +
			"PROMPT may be - for standard input. ARGS go to the agent as they are.",
	}
	f := &runFlags{Options: run.Options{Agents: agents}, report: run.Reporter{Began: time.Now()}}
	f.addTo(cmd)
	cmd.SetFlagErrorFunc(f.reportFlagError)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := f.settle(cmd, args); err != nil {
			return exitError{code: f.report.Fail(err)}
		}
		return exitError{code: run.Run(f.Options, &f.report)}
	}
	return cmd
}

func (f *runFlags) addTo(cmd *cobra.Command) {
	specFlags(cmd, &f.Spec)
	flags := cmd.Flags()
	f.addFormatFlags(flags)
	flags.StringVar(&f.Spec.Agent, "agent", "", "the `agent` to run (default: default_agent in the config, or else the first installed)")
	flags.StringVar(&f.Spec.Prompt, "prompt", "", "the prompt's `text`, in place of PROMPT")
	stdinFlag(cmd, &f.stdin)
	f.images.addTo(cmd)
	flags.BoolVar(&f.report.Stream, "stream", false, "print each message as it arrives")
	flags.BoolVar(&f.report.Verbose, "verbose", false, "report progress on stderr")
	flags.BoolVar(&f.Head, "head", false, "mirror the agent's own screen, byte for byte, to stderr")
	flags.BoolVar(&f.attach, "attach", false, "open the interface on the pane while it runs")
	flags.BoolVar(&f.Keep, "keep", false, "leave the pane open after the turn")
	flags.StringVar(&f.Spec.Resume, "resume", "", "continue the session with this `id`")
	flags.BoolVar(&f.Spec.CurrentEnv, "current-env", false, "continue a session with this environment in place of its own")
	flags.BoolVar(&f.Spec.Ephemeral, "ephemeral", false, "leave no pane to reopen, and no text in hailmux's files")
	flags.StringVar(&f.Conversation, "conversation", "", "continue the session last used with this `key` in this project")
	flags.StringVar(&f.RunID, "run-id", "", "run at most once for this `key` in this project; a repeat prints the first outcome")
	flags.BoolVar(&f.RetryFailed, "retry-failed", false, "with --run-id, run again if the first failed")
	flags.StringVar(&f.onQuestion, "on-question", "fail", "the `action` at a question: fail, or wait for somebody to answer it")
	flags.Var((*durationFlag)(&f.Timeout), "timeout", "give up after this long, with exit code 124")
	flags.Var((*durationFlag)(&f.IdleTimeout), "idle-timeout", "give up after this long with no progress, with exit code 124")
	flags.BoolVar(&f.Print, "print", false, "use the agent's non-interactive mode")
	flags.StringVar(&f.Schema, "schema", "", "a JSON schema `file` for the answer; implies --print")
	_ = cmd.RegisterFlagCompletionFunc("agent", completeAgent)
}

func (f *runFlags) addFormatFlags(flags *pflag.FlagSet) {
	flags.StringVar(&f.report.Format, "output", run.FormatText, "the `format`: text, json, jsonl or envelope")
	flags.BoolVar(&f.asJSON, "json", false, "the same as --output json")
}

// reportFlagError gives even a mistake in the flags its one record, in the
// format that was asked for. That flag may stand after the mistake.
func (f *runFlags) reportFlagError(_ *cobra.Command, err error) error {
	lenient := pflag.NewFlagSet("", pflag.ContinueOnError)
	lenient.ParseErrorsAllowlist.UnknownFlags = true
	f.addFormatFlags(lenient)
	_ = lenient.Parse(os.Args[1:])
	_ = f.settleFormat()
	return exitError{code: f.report.Fail(usageError("%v; see `hailmux run --help`", err))}
}

// settleFormat leaves a format that can be used, also when it fails.
func (f *runFlags) settleFormat() error {
	if f.asJSON {
		f.report.Format = run.FormatJSON
	}
	switch format := f.report.Format; format {
	case run.FormatText, run.FormatJSON, run.FormatJSONL, run.FormatEnvelope:
		return nil
	default:
		f.report.Format = run.FormatText
		return usageError("--output takes text, json, jsonl or envelope, not %q", format)
	}
}

// settle checks the flags, and completes the options.
func (f *runFlags) settle(cmd *cobra.Command, args []string) error {
	if err := f.settleFormat(); err != nil {
		return err
	}
	f.Print = f.Print || f.Schema != "" || f.report.Format == run.FormatEnvelope
	var err error
	if f.WaitAtQuestions, err = waitsAtQuestions(f.onQuestion); err != nil {
		return err
	}
	if err := f.conflict(); err != nil {
		return err
	}
	if f.Spec.Images, err = f.images.read(); err != nil {
		return err
	}
	if err := f.takePrompt(cmd, args); err != nil {
		return err
	}
	if f.attach {
		if _, err := attachableTerminal(); err != nil {
			return usageError("%v", err)
		}
		f.Show = func(ctx context.Context, pane string) {
			_ = openInterface(ctx, api.Start{Focus: pane}, detachedMessage) // The run goes on without it.
		}
	}
	hasCwd := f.Spec.Cwd != ""
	if err := resolvePaths(&f.Spec); err != nil {
		return err
	}
	if !hasCwd {
		f.Spec.Cwd = "" // A session that is continued then stays in its own folder.
	}
	return nil
}

// conflict returns the error for flags that cannot go together.
func (f *runFlags) conflict() error {
	needsPane := f.Head || f.attach || f.Keep || f.Spec.Record != ""
	switch {
	case f.Spec.Resume != "" && f.Conversation != "":
		return usageError("give either --resume or --conversation")
	case f.Spec.Ephemeral && (f.Keep || f.RunID != ""):
		return usageError("--ephemeral leaves nothing behind, so it cannot go with --keep or --run-id")
	case f.RetryFailed && f.RunID == "":
		return usageError("--retry-failed needs --run-id")
	case f.Head && f.attach:
		return usageError("give either --head or --attach")
	case f.Head && f.Spec.Host != "":
		return usageError("--head is for this machine only; use `hailmux head HOST:PANE`")
	case f.Print && needsPane:
		return usageError("print mode has no pane, so it cannot go with --head, --attach, --keep or --record")
	case f.Print && f.Spec.Host != "":
		return usageError("print mode is for this machine only; run hailmux through ssh instead")
	}
	return nil
}

// takePrompt parts the arguments into the prompt and the agent's own.
func (f *runFlags) takePrompt(cmd *cobra.Command, args []string) error {
	ours, agentArgs := splitAtDash(cmd, args)
	switch {
	case f.Spec.Prompt != "":
	case len(ours) > 0:
		f.Spec.Prompt = ours[0]
		ours = ours[1:]
	case len(agentArgs) > 0: // This is how a prompt can begin with a dash.
		f.Spec.Prompt = agentArgs[0]
		agentArgs = agentArgs[1:]
	}
	if len(ours) > 0 {
		return usageError("unexpected %q; quote the prompt, and put -- before the agent's own arguments", ours[0])
	}
	f.Spec.Args = agentArgs

	prompt, err := readPrompt(cmd.Context(), f.Spec.Prompt, f.stdin)
	switch {
	case err != nil:
		return err
	case strings.TrimSpace(prompt) == "":
		return usageError("give a prompt, or - to read it from standard input")
	case len(prompt) > api.MaxPrompt:
		return usageError("a prompt may be at most %d MiB", api.MaxPrompt>>20)
	}
	f.Spec.Prompt = prompt
	return nil
}

// readPrompt is promptArg, but a signal while it waits for standard input is an error.
func readPrompt(ctx context.Context, arg string, appendsStdin bool) (string, error) {
	ctx, stop := interruptible(ctx)
	defer stop()
	var text string
	read := make(chan error, 1)
	go func() {
		var err error
		text, err = promptArg(arg, appendsStdin)
		read <- err
	}()
	select {
	case err := <-read:
		return text, err
	case <-ctx.Done():
		return "", run.ErrInterrupted
	}
}
