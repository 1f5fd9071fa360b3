package main

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
)

func lsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "ls", Short: "List the panes", Args: cobra.NoArgs}
	asJSON := jsonFlag(cmd)
	format := cmd.Flags().String("format", "table", "the `format`: table, json, or line for a shell prompt or status bar")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		panes, err := call(cmd, api.List, api.Nothing{})
		if err != nil && api.CodeOf(err) != api.CodeNoServer {
			return err
		}
		switch {
		case *asJSON, *format == "json":
			return output.JSONArray(panes)
		case *format == "line":
			return output.Line(countsLine(panes))
		case *format == "table":
			return printPanes(panes)
		}
		return usageError("unknown format %q; use table, json or line", *format)
	}
	return cmd
}

func printPanes(panes []api.Pane) error {
	if len(panes) == 0 {
		return nil
	}
	rows := [][]string{{"ID", "NAME", "AGENT", "STATE", "FOR", "FOLDER", "DOING"}}
	for _, p := range panes {
		age := time.Since(p.Since).Round(time.Second)
		rows = append(rows, []string{p.ID, p.Name, cmp.Or(string(p.Agent), "-"), stateText(p), age.String(), p.Cwd, plain.Fit(activity(p), 60)})
	}
	return output.Table(rows)
}

// countsLine counts the panes in the states that a person cares about, the most urgent first.
func countsLine(panes []api.Pane) string {
	counts := map[api.State]int{}
	for _, p := range panes {
		if p.StaleSince == nil {
			counts[cmp.Or(api.State(p.SuspendedFrom), p.State)]++
		}
	}
	var parts []string
	for _, state := range []api.State{api.StateQuestion, api.StateError, api.StateWorking, api.StateDone} {
		if counts[state] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[state], state))
		}
	}
	return strings.Join(parts, ", ")
}

func stateText(p api.Pane) string {
	var notes []string
	if p.ExitCode != nil {
		notes = append(notes, strconv.Itoa(*p.ExitCode))
	}
	if p.StaleSince != nil {
		notes = append(notes, "stale")
	}
	if p.Quiet {
		notes = append(notes, "quiet")
	}
	if p.Activity != nil && p.ExitCode == nil { // An exit code says it all.
		notes = append(notes, activityNotes(p.Activity)...)
	}
	if p.CutOff {
		notes = append(notes, "cut off")
	}
	if unfinished := p.Work.Unfinished(); unfinished != "" {
		notes = append(notes, unfinished)
	}
	if p.Work != nil && p.Work.Check != nil {
		notes = append(notes, p.Work.Check.Words())
	}
	if p.Background > 0 {
		notes = append(notes, fmt.Sprintf("%d in background", p.Background))
	}
	if p.HasScheduledPrompt() {
		notes = append(notes, "more is scheduled")
	}
	if p.Queued > 0 {
		notes = append(notes, fmt.Sprintf("%d queued", p.Queued))
	}
	if len(notes) == 0 {
		return string(p.State)
	}
	return fmt.Sprintf("%s (%s)", p.State, strings.Join(notes, ", "))
}

func activityNotes(a *api.Activity) (notes []string) {
	if a.Failed {
		notes = append(notes, "failed")
	}
	if a.CutOff {
		notes = append(notes, "cut off")
	}
	for _, port := range a.Ports {
		notes = append(notes, fmt.Sprint(":", port))
	}
	return notes
}

// activity says what a pane is doing, or last did.
func activity(p api.Pane) string {
	switch {
	case p.Question != nil && p.Question.Tool != "":
		return string(p.Question.Tool) + ": " + p.Question.Text
	case p.Question != nil:
		return p.Question.Text
	case p.Error != nil:
		return p.Error.Text
	case p.Activity != nil && p.Activity.Attention != "":
		return string(p.Activity.Attention)
	case p.Activity != nil && (p.Activity.Running || p.Activity.CutOff):
		return string(p.Activity.Command)
	case p.State == api.StateWorking:
		return string(cmp.Or(p.Tool, p.Title))
	}
	return cmp.Or(string(p.LastMessage), string(p.Title), strings.Join(p.Command, " "))
}
