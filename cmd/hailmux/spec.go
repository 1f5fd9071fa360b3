package main

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/api"
)

// specFlags adds the flags that `new` and `run` share.
func specFlags(cmd *cobra.Command, spec *api.Spec) {
	flags := cmd.Flags()
	flags.StringVar(&spec.Name, "name", "", "the pane's name")
	flags.StringVar(&spec.Cwd, "cwd", "", "the `folder` to run in (default: this one)")
	flags.Var(sizeFlag{spec}, "size", "its size until a terminal shows it (default 120x40)")
	flags.StringVar(&spec.Model, "model", "", "the agent's model")
	flags.StringVar(&spec.Effort, "effort", "", "the agent's reasoning effort")
	flags.StringVar(&spec.Profile, "profile", "", "a profile from the config")
	flags.StringVar(&spec.Worktree, "worktree", "", "run in a git worktree of its own, on this `branch`")
	flags.BoolVar(&spec.Trust, "trust", false, "accept the folder-trust dialog, and only that")
	flags.BoolVar(&spec.SafeTools, "safe-tools", false, "remove any permission bypass")
	flags.StringVar(&spec.Record, "record", "", "record output and hooks into this `folder`, for replay")
	flags.StringVar(&spec.Host, "host", "", "run on this host from the config")
	_ = cmd.MarkFlagDirname("cwd")
}

// resolvePaths makes the spec's folders absolute, since the server runs elsewhere.
// On another host they start from the home folder there.
func resolvePaths(spec *api.Spec) (err error) {
	if spec.Host != "" {
		return nil
	}
	if spec.Record != "" {
		spec.Record, err = filepath.Abs(spec.Record)
	}
	if err == nil {
		spec.Cwd, err = filepath.Abs(spec.Cwd)
	}
	if err != nil {
		return fmt.Errorf("the current folder is gone (%w); change to another, or give --cwd", err)
	}
	return nil
}

type sizeFlag struct{ spec *api.Spec }

func (sizeFlag) Type() string   { return "COLSxROWS" }
func (sizeFlag) String() string { return "" }

func (f sizeFlag) Set(text string) error {
	if _, err := fmt.Sscanf(text+"\n", "%dx%d\n", &f.spec.Cols, &f.spec.Rows); err != nil || f.spec.Cols < 1 || f.spec.Rows < 1 {
		return errors.New("want columns and rows, such as 120x40")
	}
	return nil
}
