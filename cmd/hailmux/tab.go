package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/home"
)

func tabCommand() *cobra.Command {
	return parentCommand("tab", "Focus, rename, arrange or close a tab, by its name or number",
		onTab("focus TAB", "Go to a tab in the terminal that was used last", focusTab),
		onTab("rename TAB NAME", "Give a tab a name; an empty one brings back its project's", renameTab),
		onTab("move TAB NUMBER", "Give a tab another place in the bar", moveTab),
		onTab("tile TAB", "Tile a tab again, which undoes its splits and resizes", tileTab),
		onTab("shape TAB SHAPE", "Arrange a tab in a layout of tmux, such as main-vertical", shapeTab),
		rotateCommand(),
		onTab("close TAB", "End every pane of a tab", closeTab))
}

// onTab returns a command whose first argument is a tab. Run gets the other arguments.
func onTab(use, short string, run func(*cobra.Command, api.Tab, []string) error) *cobra.Command {
	return &cobra.Command{
		Use:   use,
		Short: short,
		Args:  cobra.ExactArgs(strings.Count(use, " ")),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return completeTabs(cmd, args, typed)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			layout, err := call(cmd, api.GetLayout, api.Nothing{})
			if err != nil {
				return err
			}
			tab, err := findTab(layout.Tabs, args[0])
			if err != nil {
				return err
			}
			return run(cmd, tab, args[1:])
		},
	}
}

// findTab resolves a name, or a number in the bar. It refuses a word that could mean two tabs.
func findTab(tabs []api.Tab, ref string) (api.Tab, error) {
	var found api.Tab
	var all, matches []string
	for i, tab := range tabs {
		number := strconv.Itoa(i + 1)
		described := fmt.Sprintf("%s (%s)", number, tab.Name)
		all = append(all, described)
		if ref == tab.Name || ref == number || ref == "#"+number {
			found = tab
			matches = append(matches, described)
		}
	}
	switch {
	case len(matches) == 1:
		return found, nil
	case len(matches) > 1:
		return found, api.Errorf(api.CodeAmbiguous, "%q could be tab %s; give its number, as in '#1'", ref, strings.Join(matches, " or "))
	case len(tabs) == 0:
		return found, api.Errorf(api.CodeNotFound, "no tab %q: there are none; start a pane with `hailmux new`", ref)
	}
	return found, api.Errorf(api.CodeNotFound, "no tab %q; there are %s", ref, strings.Join(all, ", "))
}

func completeTabs(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	layout, _ := call(cmd, api.GetLayout, api.Nothing{}) // With no server, there is nothing to offer.
	var names []string
	for _, tab := range layout.Tabs {
		names = append(names, tab.Name)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func focusTab(cmd *cobra.Command, tab api.Tab, _ []string) error {
	_, err := call(cmd, api.GoTo, api.GoToParams{Tab: tab.ID})
	return err
}

func renameTab(cmd *cobra.Command, tab api.Tab, args []string) error {
	_, err := call(cmd, api.RenameTab, api.RenameTabParams{Tab: tab.ID, Name: args[0]})
	return err
}

func moveTab(cmd *cobra.Command, tab api.Tab, args []string) error {
	number, err := strconv.Atoi(args[0])
	if err != nil {
		return usageError("%q is not a number; the first tab is 1", args[0])
	}
	_, err = call(cmd, api.OrderTab, api.OrderParams{Tab: tab.ID, Position: number})
	return err
}

func tileTab(cmd *cobra.Command, tab api.Tab, _ []string) error {
	_, err := call(cmd, api.TileTab, api.TabRef{Tab: tab.ID})
	return err
}

func shapeTab(cmd *cobra.Command, tab api.Tab, args []string) error {
	_, err := call(cmd, api.ShapeTab, api.ShapeParams{Tab: tab.ID, Shape: args[0]})
	return err
}

func rotateCommand() *cobra.Command {
	var back bool
	cmd := onTab("rotate TAB", "Move each pane of a tab to the place of the one before it", func(cmd *cobra.Command, tab api.Tab, _ []string) error {
		if back {
			slices.Reverse(tab.Panes)
		}
		for _, other := range tab.Panes[1:] {
			if _, err := call(cmd, api.SwapPanes, api.SwapParams{Pane: tab.Panes[0], Other: other}); err != nil {
				return err
			}
		}
		return nil
	})
	cmd.Flags().BoolVar(&back, "back", false, "move each pane to the place of the one after it")
	return cmd
}

// closeTab leaves the pane in which it runs for last, since closing that ends this process.
func closeTab(cmd *cobra.Command, tab api.Tab, _ []string) error {
	closePane := func(id string) error {
		_, err := call(cmd, api.Close, api.CloseParams{Pane: id})
		if api.CodeOf(err) == api.CodeNotFound { // It has closed by itself meanwhile.
			return nil
		}
		return err
	}
	own := os.Getenv(home.EnvPane)
	var others errgroup.Group
	for _, id := range tab.Panes {
		if id != own {
			others.Go(func() error { return closePane(id) })
		}
	}
	if err := others.Wait(); err != nil {
		return err
	}
	if slices.Contains(tab.Panes, own) {
		return closePane(own)
	}
	return nil
}
