package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// mostTypos is how far a word may be from a command's name for that to be suggested.
const mostTypos = 2

// adviceAfter says what to try after arguments that cobra has refused for cmd.
func adviceAfter(cmd *cobra.Command, args []string) string {
	seeHelp := fmt.Sprintf("see `%s --help`", cmd.CommandPath())
	if cmd.HasParent() || len(args) == 0 {
		return seeHelp
	}
	if instead, isTmuxs := insteadOfTmux()[args[0]]; isTmuxs {
		return fmt.Sprintf("in place of tmux's %s, use `hailmux %s`", args[0], instead)
	}
	cmd.SuggestionsMinimumDistance = mostTypos
	if names := cmd.SuggestionsFor(args[0]); len(names) > 0 {
		return fmt.Sprintf("try %s, or %s", strings.Join(names, " or "), seeHelp)
	}
	return seeHelp
}

// insteadOfTmux gives the command that does the job of each of tmux's most used ones.
func insteadOfTmux() map[string]string {
	return map[string]string{
		"attach-session": "attach",
		"break-pane":     "move PANE --new-tab",
		"capture-pane":   "read PANE",
		"join-pane":      "move PANE --beside OTHER",
		"kill-pane":      "close PANE",
		"kill-server":    "server stop",
		"kill-session":   "tab close TAB",
		"kill-window":    "tab close TAB",
		"list-panes":     "ls",
		"list-sessions":  "layout",
		"list-windows":   "layout",
		"new-session":    "new --attach",
		"new-window":     "new --new-tab",
		"rename-window":  "tab rename TAB NAME",
		"resize-pane":    "resize PANE right 5",
		"respawn-pane":   "restart PANE",
		"select-layout":  "tab shape TAB SHAPE",
		"select-pane":    "focus PANE",
		"select-window":  "tab focus TAB",
		"send-keys":      "keys PANE KEY...",
		"split-window":   "new --split down",
		"swap-pane":      "swap PANE OTHER",
	}
}
