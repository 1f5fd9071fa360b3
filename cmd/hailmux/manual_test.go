package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hailmux/hailmux/internal/testkit/manual"
)

func TestManualListsEveryCommand(t *testing.T) {
	root := rootCommand()
	index := [][]string{{"topic", "commands"}}
	var sections strings.Builder
	for _, group := range root.Groups() {
		fmt.Fprintf(&sections, "## %s\n\n", group.ID)
		var links []string
		for _, cmd := range root.Commands() {
			if cmd.GroupID == group.ID { // A hidden command is in no group.
				links = append(links, fmt.Sprintf("[%s](#%[1]s)", cmd.Name()))
				writeCommand(&sections, cmd, "###")
			}
		}
		index = append(index, []string{group.ID, strings.Join(links, ", ")})
	}
	manual.Check(t, "commands.md", "index", manual.Table(index))
	manual.Check(t, "commands.md", "commands", sections.String())
}

// writeCommand writes the section of a command, and below it those of its subcommands.
func writeCommand(out *strings.Builder, cmd *cobra.Command, heading string) {
	fmt.Fprintf(out, "%s %s\n\n", heading, strings.TrimPrefix(cmd.CommandPath(), "hailmux "))
	if !cmd.HasSubCommands() {
		fmt.Fprintf(out, "```\n%s %s\n```\n\n", cmd.Parent().CommandPath(), cmd.Use)
	}
	fmt.Fprintf(out, "%s\n\n", strings.ReplaceAll(cmp.Or(cmd.Long, cmd.Short+"."), "\n", " "))
	rows := [][]string{{"flag", "meaning"}}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden {
			rows = append(rows, flagRow(flag))
		}
	})
	if len(rows) > 1 {
		fmt.Fprintln(out, manual.Table(rows))
	}
	for _, child := range cmd.Commands() {
		if !child.Hidden {
			writeCommand(out, child, heading+"#")
		}
	}
}

func flagRow(flag *pflag.Flag) []string {
	value, meaning := pflag.UnquoteUsage(flag)
	written := strings.TrimSpace("--" + flag.Name + " " + value)
	if flag.Shorthand != "" {
		written = "-" + flag.Shorthand + ", " + written
	}
	if !slices.Contains([]string{"", "false", "0", "[]"}, flag.DefValue) {
		meaning += " (default: " + flag.DefValue + ")"
	}
	return []string{"`" + written + "`", meaning}
}
