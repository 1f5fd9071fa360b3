// Package commands is the fuzzy picker (picker.go), and the view that offers
// every action and every pane through it.
package commands

import (
	"time"

	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
)

// New lists the actions and then the panes, as they are when it opens: no row
// moves while the person aims at it.
func New(ctx *views.Context, perform func(actions.ID)) views.View {
	var items []Item
	for _, action := range ctx.Keymap {
		if action.ID == actions.Commands || action.HasKeyForEach() {
			continue
		}
		item := Item{Label: action.Help, Keywords: string(action.ID), Run: func() { perform(action.ID) }}
		if name, isOwn := action.ID.OwnName(); isOwn {
			item.Label = plain.Line(name + ": " + ctx.Config.Commands[name].Run)
		}
		if action.HasKey() {
			item.Aside = ctx.Chord(action.ID)
		}
		items = append(items, item)
	}
	now := time.Now()
	for _, pane := range ctx.Panes {
		sum := chrome.Summarize(ctx, &pane, now)
		look, glyph := sum.Look(ctx.Styles)
		items = append(items, Item{
			Icon:     look.Render(glyph),
			Label:    ctx.Styles.Dots(sum.Name, sum.Project, sum.Program),
			Keywords: sum.Word + " " + sum.Title,
			Aside:    sum.Word,
			Run:      func() { ctx.Jump(pane.ID) },
		})
	}
	return Pick(ctx, "Commands", items, 0)
}
