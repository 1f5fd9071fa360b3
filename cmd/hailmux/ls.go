package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
)

func init() { addCommand(groupPanes, lsCommand) }

func lsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "ls", Short: "List the panes", Args: cobra.NoArgs}
	asJSON := jsonFlag(cmd)
	format := cmd.Flags().String("format", "table", "table, json, or line for a shell prompt or status bar")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		panes, err := call(cmd, api.List, api.Nothing{})
		switch {
		case err != nil && api.CodeOf(err) != api.CodeNoServer:
			return err
		case *asJSON || *format == "json":
			return printJSON(append([]api.Pane{}, panes...))
		case *format == "line":
			_, err = fmt.Println(countsLine(panes))
			return err
		case *format != "table":
			return usageError("unknown format %q; use table, json or line", *format)
		case len(panes) == 0:
			return nil
		}
		rows := [][]string{{"ID", "NAME", "AGENT", "STATE", "FOR", "FOLDER", "DOING"}}
		for _, p := range panes {
			rows = append(rows, []string{
				p.ID, p.Name, cmp.Or(string(p.Agent), "-"), stateText(p),
				time.Since(p.Since).Round(time.Second).String(), p.Cwd, plain.Fit(doing(p), 60),
			})
		}
		return printTable(rows)
	}
	return cmd
}

func countsLine(panes []api.Pane) string {
	counts := map[api.State]int{}
	for _, p := range panes {
		if p.StaleSince == nil {
			counts[p.State]++
		}
	}
	var parts []string
	for _, state := range []api.State{api.StateQuestion, api.StateError, api.StateWorking, api.StateDone} {
		if counts[state] > 0 {
			parts = append(parts, fmt.Sprint(counts[state], " ", state))
		}
	}
	return strings.Join(parts, ", ")
}

func stateText(p api.Pane) string {
	var notes []string
	note := func(applies bool, text ...any) {
		if applies {
			notes = append(notes, fmt.Sprint(text...))
		}
	}
	if p.ExitCode != nil {
		note(true, *p.ExitCode)
	}
	note(p.StaleSince != nil, "stale")
	note(p.Quiet, "quiet")
	note(p.CutOff, "cut off")
	note(p.Background > 0, p.Background, " in background")
	note(p.Queued > 0, p.Queued, " queued")
	if len(notes) == 0 {
		return string(p.State)
	}
	return fmt.Sprintf("%s (%s)", p.State, strings.Join(notes, ", "))
}

func doing(p api.Pane) string {
	switch {
	case p.Question != nil && p.Question.Tool != "":
		return string(p.Question.Tool) + ": " + p.Question.Text
	case p.Question != nil:
		return p.Question.Text
	case p.Error != nil:
		return p.Error.Text
	case p.State == api.StateWorking:
		return string(cmp.Or(p.Tool, p.Title))
	}
	return cmp.Or(string(p.LastMessage), string(p.Title), strings.Join(p.Command, " "))
}
