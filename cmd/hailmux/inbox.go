package main

import (
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/inbox"
	"github.com/hailmux/hailmux/internal/text/plain"
)

func inboxCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inbox",
		Short: "Open the inbox alone, or list what waits for you",
		Long: "Open the inbox with no pane on show, so none is resized or woken. It fits a phone's ssh client.\n" +
			"Inside a pane, or with no terminal, it prints the items with their ids.",
		Args: cobra.NoArgs,
	}
	asJSON := jsonFlag(cmd)
	all := cmd.Flags().Bool("all", false, "print the items, the snoozed ones too")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		// This also keeps an older server from opening its whole interface, which would resize the panes.
		items, err := callStarting(cmd, api.Inbox, api.InboxParams{All: *all})
		if err != nil {
			return err
		}
		if *asJSON {
			return output.JSONArray(items)
		}
		if _, err := attachableTerminal(); err != nil || *all || !output.IsTerminal(os.Stdout) {
			return printItems(items)
		}
		return openInterface(cmd.Context(), api.Start{View: api.ViewInbox}, "the panes keep running")
	}
	cmd.AddCommand(
		markCommand("dismiss ID...", "Take items out of the inbox", api.MarkDismissed),
		markCommand("read ID...", "Mark items as read", api.MarkRead),
		markCommand("unread ID...", "Mark items as unread, and bring them back if they are snoozed or dismissed", api.MarkUnread),
		snoozeCommand(),
	)
	return cmd
}

func printItems(items []api.Item) error {
	if len(items) == 0 {
		return nil
	}
	now := time.Now()
	rows := [][]string{{"ID", "NAME", "KIND", "FOR", "TEXT"}}
	for _, item := range items {
		kind := string(item.Kind)
		if item.IsSnoozed(now) {
			kind += " (snoozed until " + inbox.TimeOfDay(*item.SnoozedUntil, now) + ")"
		} else if item.Unread {
			kind += " (unread)"
		}
		rows = append(rows, []string{item.ID, item.Name, kind, now.Sub(item.Since).Round(time.Second).String(), plain.Fit(item.Text, 60)})
	}
	return output.Table(rows)
}

func markCommand(use, short string, mark api.Mark) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: cobra.MinimumNArgs(1), ValidArgsFunction: completeItems,
		RunE: func(cmd *cobra.Command, ids []string) error { return markItems(cmd, ids, api.MarkParams{Mark: mark}) },
	}
}

func snoozeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "snooze ID...", Short: "Put items off for a while", Args: cobra.MinimumNArgs(1), ValidArgsFunction: completeItems}
	length := durationFlag(time.Hour)
	cmd.Flags().Var(&length, "for", "how long the snooze lasts, such as 20m, 3h or 1d")
	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		return markItems(cmd, ids, api.MarkParams{Mark: api.MarkSnoozed, Seconds: time.Duration(length).Seconds()})
	}
	return cmd
}

// markItems goes on past an item that has gone, and returns the first failure.
func markItems(cmd *cobra.Command, ids []string, params api.MarkParams) (first error) {
	for _, id := range ids {
		if err := markItem(cmd, id, params); first == nil {
			first = err
		}
	}
	return first
}

func markItem(cmd *cobra.Command, id string, params api.MarkParams) error {
	pane, ok := inbox.PaneOf(id)
	if !ok {
		return api.Errorf(api.CodeNotFound, "no item %q; `hailmux inbox --all` lists their ids", id)
	}
	params.Pane = pane
	params.Item = id
	_, err := callStarting(cmd, api.MarkItem, params)
	return err
}

func completeItems(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	items, _ := call(cmd, api.Inbox, api.InboxParams{All: true}) // With no server, there is nothing to offer.
	var offers []string
	for _, item := range items {
		offers = append(offers, cobra.CompletionWithDesc(item.ID, plain.Fit(item.Name+": "+item.Text, 60)))
	}
	return offers, cobra.ShellCompDirectiveNoFileComp
}
