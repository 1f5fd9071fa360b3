package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
)

var directions = []string{"left", "right", "up", "down"}

func layoutCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "layout", Short: "List the tabs and their panes", Args: cobra.NoArgs}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		layout, err := call(cmd, api.GetLayout, api.Nothing{})
		if err != nil {
			return err
		}
		if *asJSON {
			return output.JSON(layout)
		}
		return printLayout(layout)
	}
	return cmd
}

func printLayout(layout api.Layout) error {
	if len(layout.Tabs) == 0 {
		return nil
	}
	mark := "*"
	if layout.Zoomed {
		mark = "*Z"
	}
	rows := [][]string{{"TAB", "NAME", "PANES", "PROJECT"}}
	for i, tab := range layout.Tabs {
		var panes []string
		for _, id := range tab.Panes {
			if id == string(layout.Focus) {
				id += mark
			}
			panes = append(panes, id)
		}
		rows = append(rows, []string{strconv.Itoa(i + 1), tab.Name, strings.Join(panes, ","), string(tab.Project)})
	}
	return output.Table(rows)
}

// placeFlags adds the flags that `new` and `move` share.
func placeFlags(cmd *cobra.Command, spec *api.Spec) {
	flags := cmd.Flags()
	flags.StringVar(&spec.TabName, "tab", "", "put the pane in the tab of this `name`, which is made if it is missing")
	flags.BoolVar(&spec.NewTab, "new-tab", false, "give the pane a tab of its own")
	flags.StringVar(&spec.Split, "split", "", "split another pane, and take this `side` of it: right or down")
	flags.StringVar(&spec.Beside, "beside", "", "the `pane` to split")
	completeFlag(cmd, "split", api.SplitRight, api.SplitDown)
	_ = cmd.RegisterFlagCompletionFunc("beside", completePanes)
	_ = cmd.RegisterFlagCompletionFunc("tab", completeTabs)
}

// resolvePlace checks the flags of [placeFlags], and finds the pane to split.
func resolvePlace(cmd *cobra.Command, spec *api.Spec) (err error) {
	for _, flag := range []string{"tab", "split", "beside"} {
		if given := cmd.Flags().Lookup(flag); given.Changed && given.Value.String() == "" {
			return usageError("--%s is empty", flag)
		}
	}
	switch {
	case spec.Beside != "" && spec.TabName != "":
		return usageError("--beside already says which tab; leave out --tab")
	case spec.NewTab && (spec.Beside != "" || spec.Split != "" || spec.Size != 0):
		return usageError("a new tab has no pane to split; leave out --new-tab")
	}
	if err := spec.CheckPlace(); err != nil {
		return err
	}
	spec.Beside, err = paneID(cmd, spec.Beside)
	return err
}

// paneID turns a pane's name into the id that the layout knows it by. No pane stays no pane.
func paneID(cmd *cobra.Command, ref string) (string, error) {
	if ref == "" {
		return "", nil
	}
	pane, err := call(cmd, api.Get, api.PaneRef{Pane: ref})
	return pane.ID, err
}

// paneArgs gives a command the ids of the panes that its first arguments name.
func paneArgs(count int, run func(cmd *cobra.Command, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		for i := range min(count, len(args)) {
			pane, err := call(cmd, api.Get, api.PaneRef{Pane: args[i]})
			if err != nil {
				return err
			}
			args[i] = pane.ID
		}
		return run(cmd, args)
	}
}

// percentFlag is a share of a split, such as 30%.
type percentFlag int

func (*percentFlag) Type() string   { return "N%" }
func (*percentFlag) String() string { return "" }

func (f *percentFlag) Set(text string) error {
	digits, hasSign := strings.CutSuffix(text, "%")
	percent, err := strconv.Atoi(digits)
	if !hasSign || err != nil || percent < 1 || percent > 99 {
		return errors.New("want a share from 1% to 99%")
	}
	*f = percentFlag(percent)
	return nil
}

func moveCommand() *cobra.Command {
	cmd := paneCommand("move PANE", "Move a pane to a tab, or beside another pane", cobra.ExactArgs(1))
	var to api.Spec
	placeFlags(cmd, &to)
	cmd.Flags().Var((*percentFlag)(&to.Size), "size", "the pane's share of the split")
	cmd.RunE = paneArgs(1, func(cmd *cobra.Command, args []string) error {
		if err := resolvePlace(cmd, &to); err != nil {
			return err
		}
		if to.TabName == "" && !to.NewTab && to.Beside == "" {
			return usageError("say where to, with --tab, --new-tab or --beside")
		}
		params := api.MoveParams{Pane: args[0], TabName: to.TabName, NewTab: to.NewTab, Beside: to.Beside, Split: to.Split, Size: to.Size}
		_, err := call(cmd, api.MovePane, params)
		return err
	})
	return cmd
}

func focusCommand() *cobra.Command {
	cmd := paneCommand("focus [PANE]", "Go to a pane in the terminal that was used last", cobra.MaximumNArgs(1))
	var params api.GoToParams
	cmd.Flags().StringVar(&params.Towards, "towards", "", "go to the pane's neighbour on this `side`: left, right, up or down")
	completeFlag(cmd, "towards", directions...)
	cmd.RunE = paneArgs(1, func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			params.Pane = args[0]
		} else if params.Towards == "" {
			return usageError("name a pane, or a side with --towards")
		}
		_, err := call(cmd, api.GoTo, params)
		return err
	})
	return cmd
}

func zoomCommand() *cobra.Command {
	cmd := paneCommand("zoom [PANE]", "Go to a pane, and let it fill its tab", cobra.MaximumNArgs(1))
	off := cmd.Flags().Bool("off", false, "show the whole tab again")
	cmd.RunE = paneArgs(1, func(cmd *cobra.Command, args []string) error {
		params := api.GoToParams{Zoom: new(!*off)}
		if len(args) > 0 {
			params.Pane = args[0]
		}
		_, err := call(cmd, api.GoTo, params)
		return err
	})
	return cmd
}

func swapCommand() *cobra.Command {
	cmd := paneCommand("swap PANE OTHER", "Make two panes trade places", cobra.ExactArgs(2))
	cmd.ValidArgsFunction = completePanes
	cmd.RunE = paneArgs(2, func(cmd *cobra.Command, args []string) error {
		_, err := call(cmd, api.SwapPanes, api.SwapParams{Pane: args[0], Other: args[1]})
		return err
	})
	return cmd
}

func resizeCommand() *cobra.Command {
	use := fmt.Sprintf("resize PANE (%s CELLS | N%%)", strings.Join(directions, "|"))
	cmd := paneCommand(use, "Move a pane's nearest border, or set its share of a split", cobra.RangeArgs(2, 3))
	cmd.ValidArgsFunction = completePaneThen(directions...)
	beside := cmd.Flags().String("beside", "", "apply the share to the border with this `pane`")
	_ = cmd.RegisterFlagCompletionFunc("beside", completePanes)
	cmd.RunE = paneArgs(1, func(cmd *cobra.Command, args []string) error {
		if len(args) == 2 {
			return setShare(cmd, args[0], args[1], *beside)
		}
		cells, err := strconv.Atoi(args[2])
		switch {
		case err != nil:
			return usageError("%q is not a number of cells", args[2])
		case *beside != "":
			return usageError("--beside goes with a share, such as 30%%")
		}
		_, err = call(cmd, api.ResizePane, api.ResizeParams{Pane: args[0], Towards: args[1], Cells: cells})
		return err
	})
	return cmd
}

func setShare(cmd *cobra.Command, pane, share, beside string) error {
	var percent percentFlag
	if err := percent.Set(share); err != nil {
		return usageError("cannot resize by %q: %v, or a side and a number of cells", share, err)
	}
	other, err := paneID(cmd, beside)
	if err != nil {
		return err
	}
	_, err = call(cmd, api.Divide, api.DivideParams{Pane: pane, Other: other, Ratio: new(float64(percent) / 100)})
	return err
}
