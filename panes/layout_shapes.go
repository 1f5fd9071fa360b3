package panes

import (
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/layout"
)

func shapeTab(l *layout.Layout, params api.ShapeParams) error {
	tab := l.Tab(params.Tab)
	if tab == nil {
		return noSuchTab(params.Tab)
	}
	shape := layout.Shape(params.Shape)
	if !slices.Contains(layout.Shapes(), shape) {
		return api.Errorf(api.CodeUsage, "shape is %q; it must be one of %v", params.Shape, layout.Shapes())
	}
	l.Reshape(tab, shape)
	return nil
}

func orderTab(l *layout.Layout, params api.OrderParams) error {
	if l.Tab(params.Tab) == nil {
		return noSuchTab(params.Tab)
	}
	if params.Position < 1 {
		return api.Errorf(api.CodeUsage, "position is a tab's number in the bar, from 1")
	}
	l.Reorder(params.Tab, params.Position-1)
	return nil
}
