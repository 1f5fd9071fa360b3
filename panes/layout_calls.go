package panes

import (
	"cmp"
	"context"
	"math"
	"unicode/utf8"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// maxLayoutCells is more than any terminal has on a side. It keeps the
// layout's arithmetic far from overflowing.
const maxLayoutCells = 10_000

// RegisterLayoutCalls handles the calls on a layout. Read returns a copy of
// it, and arrange runs a change to it under its owner's lock.
func RegisterLayoutCalls(mux *api.Mux, read func() layout.Layout, arrange func(change func(*layout.Layout))) {
	api.GetLayout.Handle(mux, func(context.Context, api.Nothing) (api.Layout, error) {
		return describeLayout(read()), nil
	})
	api.FitLayout.Handle(mux, layoutHandler(arrange, fitLayout))
	api.FocusPane.Handle(mux, layoutHandler(arrange, focusPane))
	api.MovePane.Handle(mux, layoutHandler(arrange, keepingTabs(movePane)))
	api.SwapPanes.Handle(mux, layoutHandler(arrange, keepingTabs(swapPanes)))
	api.ResizePane.Handle(mux, layoutHandler(arrange, keepingTabs(resizePane)))
	api.Divide.Handle(mux, layoutHandler(arrange, keepingTabs(dividePanes)))
	api.TileTab.Handle(mux, layoutHandler(arrange, keepingTabs(tileTab)))
	api.ShapeTab.Handle(mux, layoutHandler(arrange, keepingTabs(shapeTab)))
	api.RenameTab.Handle(mux, layoutHandler(arrange, keepingTabs(renameTab)))
	api.OrderTab.Handle(mux, layoutHandler(arrange, keepingTabs(orderTab)))
}

// A layoutEdit checks a call's parameters, and changes the layout only if they are good.
type layoutEdit[P any] func(*layout.Layout, P) error

func layoutHandler[P any](arrange func(func(*layout.Layout)), edit layoutEdit[P]) func(context.Context, P) (api.Nothing, error) {
	return func(_ context.Context, params P) (api.Nothing, error) {
		var err error
		arrange(func(l *layout.Layout) { err = edit(l, params) })
		return api.Nothing{}, err
	}
}

// keepingTabs makes an edit outlast the first attach, which would otherwise
// spread the panes anew and undo what a script had arranged.
func keepingTabs[P any](edit layoutEdit[P]) layoutEdit[P] {
	return func(l *layout.Layout, params P) error {
		if err := edit(l, params); err != nil {
			return err
		}
		l.Chosen = true
		return nil
	}
}

func describeLayout(l layout.Layout) api.Layout {
	described := api.Layout{Tabs: []api.Tab{}, Zoomed: l.Zoomed}
	for _, tab := range l.Tabs {
		described.Tabs = append(described.Tabs, describeTab(tab))
	}
	if l.Has(l.Focus) {
		described.Focus = api.NullString(l.Focus)
	}
	return described
}

func describeTab(tab layout.Tab) api.Tab {
	described := api.Tab{
		ID:       tab.ID,
		Name:     tab.Label(),
		Panes:    tab.Panes(),
		Project:  api.NullString(tab.Project),
		Arranged: tab.Manual,
		Splits:   []api.Split{},
	}
	for _, split := range tab.Splits() {
		percent := min(max(int(math.Round(100*split.Share)), 1), 99)
		described.Splits = append(described.Splits, api.Split{Pane: split.Pane, Beside: split.Beside, Split: string(split.Side), Size: percent})
	}
	return described
}

func fitLayout(l *layout.Layout, params api.FitParams) error {
	if !cellsInRange(params.Cols, params.Rows, params.MinPaneCols, params.MinPaneRows) {
		return api.Errorf(api.CodeUsage, "cols, rows, minPaneCols and minPaneRows must each be from 1 to %d", maxLayoutCells)
	}
	if params.Sidebar < 0 || params.Sidebar >= params.Cols {
		return api.Errorf(api.CodeUsage, "sidebar must be 0 or more, and less than cols")
	}
	l.Fit(layout.Room{
		Area:         layout.Size{Cols: params.Cols, Rows: params.Rows},
		Readable:     layout.Size{Cols: params.MinPaneCols, Rows: params.MinPaneRows},
		Sidebar:      params.Sidebar,
		SidebarStays: params.SidebarStays,
	})
	return nil
}

func focusPane(l *layout.Layout, params api.FocusParams) error {
	if err := checkPlaced(l, params.Pane); err != nil {
		return err
	}
	l.Focus = params.Pane
	l.Zoomed = params.Zoomed
	return nil
}

func movePane(l *layout.Layout, params api.MoveParams) error {
	if err := checkPlaced(l, params.Pane); err != nil {
		return err
	}
	if params.Tab != 0 && l.Tab(params.Tab) == nil {
		return noSuchTab(params.Tab)
	}
	if params.Beside == params.Pane {
		return api.Errorf(api.CodeUsage, "a pane cannot go beside itself")
	}
	if params.Beside != "" {
		if err := checkPlaced(l, params.Beside); err != nil {
			return err
		}
	}
	to := api.Spec{Tab: params.Tab, TabName: params.TabName, NewTab: params.NewTab, Beside: params.Beside, Split: params.Split, Size: params.Size}
	if err := to.CheckPlace(); err != nil {
		return err
	}
	l.Move(params.Pane, askedPlace(to))
	return nil
}

func swapPanes(l *layout.Layout, params api.SwapParams) error {
	if err := checkPlaced(l, params.Pane, params.Other); err != nil {
		return err
	}
	l.Swap(params.Pane, params.Other)
	return nil
}

func resizePane(l *layout.Layout, params api.ResizeParams) error {
	if err := checkPlaced(l, params.Pane); err != nil {
		return err
	}
	towards, err := direction(params.Towards)
	if err != nil {
		return err
	}
	fitted := l.AreaOf(l.TabOf(params.Pane))
	area := layout.Rect{W: cmp.Or(params.Cols, fitted.W), H: cmp.Or(params.Rows, fitted.H)}
	if !cellsInRange(params.Cells, area.W, area.H) {
		return api.Errorf(api.CodeUsage, "cells, cols and rows must each be from 1 to %d", maxLayoutCells)
	}
	l.TabOf(params.Pane).Resize(area, params.Pane, towards, params.Cells)
	return nil
}

func dividePanes(l *layout.Layout, params api.DivideParams) error {
	if err := checkPlaced(l, params.Pane, cmp.Or(params.Other, params.Pane)); err != nil {
		return err
	}
	tab := l.TabOf(params.Pane)
	params.Other = cmp.Or(params.Other, tab.Opposite(params.Pane))
	if params.Other == "" {
		return api.Errorf(api.CodeUsage, "pane %s has its tab to itself, so there is no border to move", params.Pane)
	}
	if params.Pane == params.Other || tab != l.TabOf(params.Other) {
		return api.Errorf(api.CodeUsage, "no border lies between %s and %s; name two panes of one tab", params.Pane, params.Other)
	}
	if params.Ratio == nil || *params.Ratio < 0 || *params.Ratio > 1 {
		return api.Errorf(api.CodeUsage, "ratio must be a number from 0 to 1")
	}
	tab.Divide(params.Pane, params.Other, *params.Ratio)
	return nil
}

func tileTab(l *layout.Layout, params api.TabRef) error {
	tab := l.Tab(params.Tab)
	if tab == nil {
		return noSuchTab(params.Tab)
	}
	l.Retile(tab)
	return nil
}

func renameTab(l *layout.Layout, params api.RenameTabParams) error {
	tab := l.Tab(params.Tab)
	if tab == nil {
		return noSuchTab(params.Tab)
	}
	name := plain.Line(params.Name)
	if utf8.RuneCountInString(name) > api.MaxTabName {
		return api.Errorf(api.CodeUsage, "a tab's name is at most %d characters", api.MaxTabName)
	}
	tab.Name = name
	tab.Title = ""
	return nil
}

func direction(word string) (layout.Direction, error) {
	towards := layout.Direction(word)
	if !towards.Valid() {
		return "", api.Errorf(api.CodeUsage, "the side is %q; it must be left, right, up or down", word)
	}
	return towards, nil
}

func checkPlaced(l *layout.Layout, ids ...string) error {
	for _, id := range ids {
		if !l.Has(id) {
			return api.Errorf(api.CodeNotFound, "no pane has the id %q; %s lists them", id, api.GetLayout.Name)
		}
	}
	return nil
}

func noSuchTab(id int) error {
	return api.Errorf(api.CodeNotFound, "no tab has the id %d; %s lists them", id, api.GetLayout.Name)
}

func cellsInRange(counts ...int) bool {
	for _, count := range counts {
		if count < 1 || count > maxLayoutCells {
			return false
		}
	}
	return true
}
