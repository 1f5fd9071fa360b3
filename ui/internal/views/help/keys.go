package help

import (
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

const keysWidth = 10

// keyBlocks returns a block of lines for each group of actions. What the person
// has changed comes first, since that is what the manual cannot tell them.
func (h *help) keyBlocks() [][]string {
	var moved, direct, own, keyless []string
	var groups []string
	byGroup := map[string][]string{}
	for _, action := range h.ctx.Keymap {
		if action.MovedFrom != "" && len(action.Keys) > 0 && !slices.Contains(action.Keys, action.MovedFrom) {
			moved = append(moved, h.row(action.Keys[:1], " (was "+h.label([]string{action.MovedFrom})+")", action.Help))
		}
		if len(action.Direct) > 0 {
			direct = append(direct, h.row(action.Direct, "", action.Help))
		}
		_, isOwn := action.ID.OwnName()
		switch {
		case !action.HasKey():
			keyless = append(keyless, h.row(nil, "", action.Help))
		case len(action.Keys) == 0:
		case isOwn:
			own = append(own, h.row(action.Keys, "", action.Help))
		default:
			if byGroup[action.Group] == nil {
				groups = append(groups, action.Group)
			}
			byGroup[action.Group] = append(byGroup[action.Group], h.row(action.Keys, "", action.Help))
		}
	}

	var blocks [][]string
	add := func(heading string, rows []string) {
		if len(rows) > 0 {
			blocks = append(blocks, append([]string{"  " + h.ctx.Styles.Bold.Render(heading)}, rows...))
		}
	}
	add("Your commands", own)
	add("With no prefix", direct)
	add("Moved for "+h.ctx.Config.Keys.Preset+"'s keys", moved)
	for _, group := range groups {
		add(group, byGroup[group])
	}
	add("With no key: find them with "+h.ctx.Chord(actions.Commands), keyless)
	return blocks
}

// row lists as many of the keys as fit. The note follows them.
func (h *help) row(keys []string, note, does string) string {
	s := h.ctx.Styles
	for len(keys) > 1 && widget.Width(h.label(keys)) >= keysWidth {
		keys = keys[:len(keys)-1]
	}
	label := h.label(keys)
	gap := widget.Spaces(max(keysWidth-widget.Width(label+note), 1))
	return "  " + s.Heading.Render(label) + widget.Paint(s.Muted, note) + gap + s.Text.Render(plain.Line(does))
}

func (h *help) label(keys []string) string {
	g := h.ctx.Styles.Glyphs
	// The names that hold "up" or "down" but are no arrows are replaced by themselves.
	arrows := strings.NewReplacer("pgup", "pgup", "pgdown", "pgdown", "super", "super", "left", g.Left, "right", g.Right, "up", g.Up, "down", g.Down)
	return arrows.Replace(actions.Label(keys))
}
