package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
)

func changesCommand() *cobra.Command {
	cmd := paneCommand("changes PANE", "List the files that have changed in a pane's checkout", cobra.ExactArgs(1))
	cmd.Long = "List the files that have changed, by shell commands too. By default they count from the\n" +
		"branch's base in a worktree, and otherwise from the pane's first turn, committed or not."
	var params api.ChangesParams
	cmd.Flags().StringVar(&params.Turn, "turn", "", "list only what the turn with this `id` changed; last means the latest turn")
	cmd.Flags().StringVar((*string)(&params.Since), "since", "", "count from this `point`: session, review, head or base")
	cmd.Flags().BoolVar(&params.Patch, "patch", false, "print the changes as a patch")
	completeFlag(cmd, "turn", api.LastTurn)
	completeFlag(cmd, "since", string(api.SinceSession), string(api.SinceReview), string(api.SinceHead), string(api.SinceBase))
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		params.Pane = args[0]
		if params.Turn == "" && params.Since == "" {
			params.Since = api.SinceAuto
		}
		changes, err := call(cmd, api.PaneChanges, params)
		if err != nil {
			return err
		}
		if *asJSON {
			return output.JSON(changesWithText{Changes: changes, Patch: string(changes.Patch)})
		}
		warnOfGaps(changes)
		if !params.Patch {
			return printChanges(changes.Files)
		}
		if len(changes.Patch) == 0 {
			return nil
		}
		return output.Answer(strings.TrimSuffix(string(changes.Patch), "\n"))
	}
	return cmd
}

// changesWithText has the patch as text, and not in base64.
type changesWithText struct {
	api.Changes
	Patch string `json:"patch,omitempty"`
}

// warnOfGaps says in which ways a list may not be what was asked for.
func warnOfGaps(changes api.Changes) {
	if turn := changes.Turn; turn != nil {
		if turn.Late {
			output.Warnf("a snapshot of turn %s came late, so this may lack some of its edits or hold later ones", turn.ID)
		}
		if len(turn.SharedWith) > 0 {
			output.Warnf("turn %s shared the checkout with a turn of %s, whose edits are here too", turn.ID, strings.Join(turn.SharedWith, " and "))
		}
		if turn.BroughtInCommits {
			output.Warnf("turn %s brought in other commits, whose changes are here too", turn.ID)
		}
		if turn.Undone {
			output.Warnf("turn %s has been undone", turn.ID)
		}
	}
	if changes.Partial {
		output.Warn("the session's first snapshot came late or has expired, so this counts from a later moment")
	}
	if len(changes.Skipped) > 0 {
		output.Warnf("%d not listed, since no snapshot holds them: %s", changes.Omitted, plain.List(changes.Skipped))
	} else if changes.Omitted > 0 {
		output.Warnf("%d more not listed", changes.Omitted)
	}
}

func printChanges(files []api.ChangedFile) error {
	var rows [][]string
	for _, file := range files {
		counts := fmt.Sprintf("+%d -%d", file.Added, file.Removed)
		if file.Binary {
			counts = "binary"
		}
		name := file.Path
		if file.From != "" {
			name = file.From + " -> " + name
		}
		rows = append(rows, []string{file.Status, counts, name})
	}
	return output.Table(rows)
}

func undoCommand() *cobra.Command {
	cmd := paneCommand("undo PANE", "Put back the files that a turn changed", cobra.ExactArgs(1))
	cmd.Long = "Put back the files that a turn changed. Later edits to them are kept; if one cannot be,\n" +
		"nothing changes. The agent is told with its next prompt."
	var params api.UndoParams
	cmd.Flags().StringVar(&params.Turn, "turn", "", "the turn's `id` (default: the last that changed a file and is not undone)")
	cmd.Flags().BoolVar(&params.Force, "force", false, "set aside edits that cannot be kept; redo brings them back")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		params.Pane = args[0]
		restored, err := call(cmd, api.Undo, params)
		if err != nil {
			return err
		}
		return printRestored(restored, *asJSON)
	}
	return cmd
}

func redoCommand() *cobra.Command {
	cmd := paneCommand("redo PANE", "Reverse the last undo, or the last revert of a hunk", cobra.ExactArgs(1))
	force := cmd.Flags().Bool("force", false, "set aside edits that cannot be kept; another redo brings them back")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		restored, err := call(cmd, api.Redo, api.RedoParams{Pane: args[0], Force: *force})
		if err != nil {
			return err
		}
		return printRestored(restored, *asJSON)
	}
	return cmd
}

func printRestored(restored api.Restored, asJSON bool) error {
	if asJSON {
		return output.JSON(restored)
	}
	if len(restored.Merged) > 0 {
		output.Warnf("kept the later edits to %s", plain.List(restored.Merged))
	}
	if len(restored.Forced) > 0 {
		output.Warnf("set aside the later edits to %s; `hailmux redo` brings them back", plain.List(restored.Forced))
	}
	if len(restored.Left) > 0 {
		output.Warnf("left %s as it is, since no snapshot holds it", plain.List(restored.Left))
	}
	var rows [][]string
	for _, path := range restored.Files {
		rows = append(rows, []string{path})
	}
	return output.Table(rows)
}
