package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
)

func upCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "up [FILE]",
		Short: "Open the panes of the project's hailmux.toml that are not open yet",
		Long: "Open the agents, servers and shells of the project's hailmux.toml, or of FILE. It can\n" +
			"be run again. At a terminal it shows what is new in the file, and asks you to trust it.\n" +
			"With no terminal it trusts nothing, so a script runs `hailmux trust` first.",
		Args: cobra.MaximumNArgs(1),
	}
	host := cmd.Flags().String("host", "", "the project is on this `host` from the config")
	save := cmd.Flags().Bool("save", false, "write this project's tabs to the file instead")
	show := cmd.Flags().Bool("attach", false, "open the interface afterwards")
	asJSON := jsonFlag(cmd)
	timeout := timeoutFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("attach", "save")
	cmd.MarkFlagsMutuallyExclusive("attach", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ref, err := projectFileArg(*host, args, *save)
		if err != nil {
			return err
		}
		if *show {
			if _, err := attachableTerminal(); err != nil {
				return err
			}
		}
		ctx, stop := interruptibleWithin(cmd.Context(), *timeout)
		defer stop()
		var workspace api.Workspace
		if *save {
			workspace, err = api.SaveTabs.Call(ctx, runningServer, ref)
		} else {
			workspace, err = bringUp(ctx, ref)
		}
		if err != nil {
			return err
		}
		if *show && !workspace.HasFailure() {
			stop()
			output.Warn(workspace.Warnings...)
			return openInterface(cmd.Context(), api.Start{Focus: workspace.FirstPane()}, detachedMessage)
		}
		if err := awaitSetups(ctx, workspace); err != nil {
			return err
		}
		return exitAfterReport(workspace.HasFailure(), printWorkspace(workspace, *asJSON))
	}
	return cmd
}

// projectFileArg reads a file, or a folder of the project. Only a file that is to be written may be missing.
func projectFileArg(host string, args []string, mayBeNew bool) (api.ProjectRef, error) {
	path := "."
	if len(args) > 0 && args[0] != "" {
		path = args[0]
	}
	if host != "" { // Only its name tells a file there from a folder.
		if filepath.Ext(path) != ".toml" {
			return api.ProjectRef{Host: host, Cwd: path}, nil
		}
		return api.ProjectRef{Host: host, Cwd: filepath.Dir(path), File: filepath.Base(path)}, nil
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return api.ProjectRef{}, err
	}
	info, err := os.Stat(path)
	switch {
	case err != nil && !mayBeNew:
		return api.ProjectRef{}, usageError("%s is not a folder or a file", path)
	case err == nil && info.IsDir():
		return api.ProjectRef{Cwd: path}, nil
	}
	return api.ProjectRef{Cwd: filepath.Dir(path), File: filepath.Base(path)}, nil
}

// bringUp asks for trust only at a terminal, and only once the file is known to have no mistake.
func bringUp(ctx context.Context, ref api.ProjectRef) (api.Workspace, error) {
	if err := ensureServer(ctx); err != nil {
		return api.Workspace{}, err
	}
	workspace, err := api.Up.Call(ctx, runningServer, ref)
	if !canAsk(os.Stderr) {
		return workspace, err
	}
	switch {
	case err == nil: // The panes were trusted, but a check or a set-up may not be.
		if err := offerTrust(ctx, ref); err != nil {
			output.Warn(err.Error())
		}
	case api.CodeOf(err) == api.CodeUntrusted:
		if err := offerTrust(ctx, ref); err != nil {
			return workspace, err
		}
		return api.Up.Call(ctx, runningServer, ref)
	}
	return workspace, err
}

// awaitSetups waits for the worktrees of the panes that have just started. A pane whose set-up fails stays.
func awaitSetups(ctx context.Context, workspace api.Workspace) error {
	for i := range workspace.Panes {
		p := &workspace.Panes[i]
		if p.Result != api.UpOpened && p.Result != api.UpStarted {
			continue
		}
		last, err := followSetup(ctx, string(p.Pane))
		switch api.CodeOf(err) {
		case "", api.CodeNotFound: // A shell may have exited already.
		case api.CodeSetupFailed:
			p.Result = api.UpFailed
			p.Error = api.NullString(p.Name + ": " + last.Quote(err).Error() + "; run this again to retry")
		default:
			return err
		}
	}
	return nil
}

func printWorkspace(workspace api.Workspace, asJSON bool) error {
	if asJSON {
		return output.JSON(workspace)
	}
	output.Warn(workspace.Warnings...)
	var rows [][]string
	for _, p := range workspace.Panes {
		rows = append(rows, []string{cmp.Or(string(p.Pane), "-"), p.Name, cmp.Or(string(p.Tab), "-"), p.Result})
		if p.Error != "" {
			output.Warn(string(p.Error))
		}
	}
	return output.Table(rows)
}
