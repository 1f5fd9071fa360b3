package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
)

func newCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "new [AGENT] [-- ARGS...]",
		Short: "Start an agent, a command or a shell, and print the pane's id",
		Long: "Start an agent in a new pane, and print the pane's id. ARGS go to the agent as they are.\n" +
			"With no agent, ARGS are a command to run. With neither, the pane runs your shell.\n" +
			"`hailmux agents` lists the agents.",
		ValidArgsFunction: completeAgent,
	}
	var spec api.Spec
	specFlags(cmd, &spec)
	placeFlags(cmd, &spec)
	cmd.Flags().StringVar(&spec.Prompt, "prompt", "", "send this `text` as a first prompt; - reads standard input")
	cmd.Flags().StringVar(&spec.FailOn, "fail-on", "", "show the command as failed once its output has this `text`")
	cmd.Flags().StringVar(&spec.OKOn, "ok-on", "", "show the command as healthy once its output has this `text`")
	var images imageFlag
	images.addTo(cmd)
	show := cmd.Flags().Bool("attach", false, "open the interface on the new pane")
	asJSON := jsonFlag(cmd)
	timeout := timeoutFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := completeSpec(cmd, &spec, args); err != nil {
			return err
		}
		var err error
		if spec.Images, err = images.read(); err != nil {
			return err
		}
		if err := resolvePlace(cmd, &spec); err != nil {
			return err
		}
		if *show {
			if _, err := attachableTerminal(); err != nil {
				return err
			}
		}
		opened, err := openPane(cmd.Context(), spec, *timeout, !*show)
		if err != nil {
			return err
		}
		switch {
		case *show:
			return openInterface(cmd.Context(), api.Start{Focus: opened.Pane.ID}, detachedMessage)
		case *asJSON:
			return output.JSON(opened.Pane)
		}
		return output.Line(opened.Pane.ID)
	}
	return cmd
}

// openPane starts the server if none runs. With awaitsProgram, it also sees a worktree's set-up through.
func openPane(ctx context.Context, spec api.Spec, timeout time.Duration, awaitsProgram bool) (api.Opened, error) {
	ctx, stop := interruptibleWithin(ctx, timeout)
	defer stop()
	if err := ensureServer(ctx); err != nil {
		return api.Opened{}, err
	}
	if err := spec.CheckServer(ctx, runningServer); err != nil {
		return api.Opened{}, err
	}
	spec.NoWait = true
	opened, err := api.Open.Call(ctx, runningServer, spec)
	if api.CodeOf(err) == api.CodeUntrusted && canAsk(os.Stderr) && filepath.IsAbs(spec.Cwd) {
		if err = offerTrust(ctx, api.ProjectRef{Host: spec.Host, Cwd: spec.Cwd}); err == nil {
			opened, err = api.Open.Call(ctx, runningServer, spec)
		}
	}
	if err != nil {
		return opened, err
	}
	output.Warn(opened.Warnings...)
	if awaitsProgram {
		opened.Pane, err = awaitProgram(ctx, opened.Pane)
	}
	return opened, err
}

// completeSpec adds to the flags what to run, and the prompt.
func completeSpec(cmd *cobra.Command, spec *api.Spec, args []string) error {
	before, after := splitAtDash(cmd, args)
	switch {
	case len(before) > 0 && knownAgents().Named(before[0]) == nil:
		return usageError("%q is not an agent; use %s, or put -- before a command", before[0], agentNames())
	case len(before) > 1:
		return usageError("unexpected %q; put -- before the agent's own arguments, or use --prompt", before[1])
	case len(before) == 1:
		spec.Agent = before[0]
		spec.Args = after
	case spec.Profile != "":
		spec.Args = after
	default:
		spec.Command = after
	}
	var err error
	if spec.Prompt, err = textArg(spec.Prompt); err != nil {
		return err
	}
	return resolvePaths(spec)
}

// specFlags adds the flags that `new` and `run` share.
func specFlags(cmd *cobra.Command, spec *api.Spec) {
	flags := cmd.Flags()
	flags.StringVar(&spec.Name, "name", "", "the pane's `name`")
	flags.StringVar(&spec.Cwd, "cwd", "", "the `folder` to run in (default: this one)")
	flags.Var(sizeFlag{spec}, "size", "the pane's size until a terminal shows it; or its share of a split, such as 30%")
	flags.StringVar(&spec.Model, "model", "", "the agent's `model`")
	flags.StringVar(&spec.Effort, "effort", "", "the agent's reasoning `effort`")
	flags.StringVar(&spec.Profile, "profile", "", "start from the config's profile of this `name`")
	flags.StringVar(&spec.Worktree, "worktree", "", "run in a git worktree of its own, on this `branch`")
	flags.StringVar(&spec.Base, "base", "", "start the worktree's new branch from this `ref` (default: the current commit)")
	flags.BoolVar(&spec.NoSetup, "no-setup", false, "leave out the worktree's copied files and set-up")
	flags.BoolVar(&spec.Trust, "trust", false, "accept the folder-trust dialog, and no other")
	flags.BoolVar(&spec.SafeTools, "safe-tools", false, "keep the agent's permission checks on, or refuse to start")
	flags.StringVar(&spec.Record, "record", "", "record output and hooks into this `folder`, for replay")
	flags.StringVar(&spec.Host, "host", "", "run on this `host` from the config")
	_ = cmd.MarkFlagDirname("cwd")
}

// resolvePaths makes the spec's folders absolute, since the server runs elsewhere.
// On another host they start from the home folder there.
func resolvePaths(spec *api.Spec) error {
	if spec.Host != "" {
		return nil
	}
	paths := []*string{&spec.Cwd}
	if spec.Record != "" {
		paths = append(paths, &spec.Record)
	}
	for _, path := range paths {
		absolute, err := filepath.Abs(*path)
		if err != nil {
			return fmt.Errorf("the current folder is gone (%w); change to another, or give --cwd", err)
		}
		*path = absolute
	}
	return nil
}

// sizeFlag sets a spec's columns and rows, or its share of a split.
type sizeFlag struct{ spec *api.Spec }

func (sizeFlag) Type() string   { return "COLSxROWS" }
func (sizeFlag) String() string { return "" }

func (f sizeFlag) Set(text string) error {
	if strings.HasSuffix(text, "%") {
		return (*percentFlag)(&f.spec.Size).Set(text)
	}
	// The line break makes Sscanf refuse anything after the rows.
	_, err := fmt.Sscanf(text+"\n", "%dx%d\n", &f.spec.Cols, &f.spec.Rows)
	if err != nil || f.spec.Cols < 1 || f.spec.Rows < 1 {
		return errors.New("want columns and rows, such as 120x40")
	}
	return nil
}
