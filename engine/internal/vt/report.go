package vt

import (
	"cmp"
	"fmt"
	"image/color"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/engine/internal/grid"
)

// reply answers a query. No reply repeats text that the program chose, since
// a reply is input, and a shell would run it.
func (e *Emulator) reply(format string, args ...any) {
	e.Replies = fmt.Appendf(e.Replies, format, args...)
}

// report answers c if it is a query.
func (e *Emulator) report(c *csi) {
	type query struct {
		name  name
		param int
	}
	if c.middle == '$' && c.final == 'p' && (c.prefix == 0 || c.prefix == '?') {
		e.reportMode(c)
		return
	}
	switch (query{c.name(), c.param(0)}) {
	case query{name{0, 0, 'c'}, 0}: // a VT220 with colour and a clipboard
		e.reply("\x1b[?62;22;52c")
	case query{name{'>', 0, 'c'}, 0}:
		e.reply("\x1b[>1;10;0c")
	case query{name{'>', 0, 'q'}, 0}:
		e.reply("\x1bP>|hailmux" + st)
	case query{name{0, 0, 'n'}, 5}:
		e.reply("\x1b[0n")
	case query{name{0, 0, 'n'}, 6}:
		e.reply("\x1b[%d;%dR", e.addressedRow()+1, min(e.x+1, e.cols))
	case query{name{'?', 0, 'n'}, 6}:
		e.reply("\x1b[?%d;%dR", e.addressedRow()+1, min(e.x+1, e.cols))
	case query{name{'?', 0, 'n'}, 996}:
		e.reportScheme()
	case query{name{'?', 0, 'u'}, 0}:
		e.reply("\x1b[?%du", e.Modes().KittyKeys)
	case query{name{'?', 0, 'm'}, 4}:
		e.reply("\x1b[>4;%dm", e.modes.ModifyOtherKeys)
	}
}

// reportMode is DECRQM.
func (e *Emulator) reportMode(c *csi) {
	const unknown, set, reset, alwaysSet = 0, 1, 2, 3
	state := reset
	switch m := c.mode(0); {
	case m == modeGraphemes:
		state = alwaysSet
	case e.flag(m) == nil && !m.isAltScreen() && m.tracking() == MouseOff:
		state = unknown
	case e.flag(m) != nil && *e.flag(m), m.isAltScreen() && e.main != nil, m == private+mode(e.modes.Mouse):
		state = set
	}
	if c.prefix == '?' {
		e.reply("\x1b[?%d;%d$y", c.param(0), state)
	} else {
		e.reply("\x1b[%d;%d$y", c.param(0), state)
	}
}

// deviceControl answers DECRQSS, and says no to every XTGETTCAP.
func (e *Emulator) deviceControl(body string) {
	switch {
	case body == "$qm":
		codes := strings.TrimPrefix(string(grid.AppendSGR(nil, grid.Style{}, e.pen.Style())), "\x1b[")
		if codes == "" {
			e.reply("\x1bP1$r0m" + st)
		} else {
			e.reply("\x1bP1$r0;%s"+st, codes)
		}
	case body == "$qr":
		e.reply("\x1bP1$r%d;%dr"+st, e.top+1, e.bottom+1)
	case body == "$q q":
		e.reply("\x1bP1$r%d q"+st, e.shape)
	case strings.HasPrefix(body, "$q"), strings.HasPrefix(body, "+q"):
		e.reply("\x1bP0%cr"+st, body[0])
	}
}

// SetColors gives the outer terminal's colours.
func (e *Emulator) SetColors(c Colors) {
	wasDark := e.colors.isDark()
	if e.colors = c; e.modes.SchemeReports && c.isDark() != wasDark {
		e.reportScheme()
	}
}

func (e *Emulator) reportScheme() {
	if e.colors.isDark() {
		e.reply("\x1b[?997;1n")
	} else {
		e.reply("\x1b[?997;2n")
	}
}

func (c *Colors) isDark() bool {
	return c.Background == nil || color.GrayModel.Convert(c.Background).(color.Gray).Y < 0x80
}

// reportColors answers OSC 10, 11 and 12, where each further "?" asks for the
// next. A pane may not change the colours: they belong to the outer terminal.
func (e *Emulator) reportColors(number int, args, end string) {
	foreground := cmp.Or[color.Color](e.colors.Foreground, color.Gray{Y: 0xe5})
	colors := [...]color.Color{foreground, cmp.Or[color.Color](e.colors.Background, color.Black), cmp.Or(e.colors.Cursor, foreground)}
	for arg := range strings.SplitSeq(args, ";") {
		if arg == "?" && number-10 < len(colors) {
			e.reply("\x1b]%d;%s%s", number, colorName(colors[number-10]), end)
		}
		number++
	}
}

func (e *Emulator) reportPalette(args, end string) {
	for pairs := strings.Split(args, ";"); len(pairs) >= 2; pairs = pairs[2:] {
		index, err := strconv.ParseUint(pairs[0], 10, 8)
		if err != nil || pairs[1] != "?" {
			continue
		}
		var c color.Color = ansi.IndexedColor(index)
		if int(index) < len(e.colors.Palette) {
			c = cmp.Or(e.colors.Palette[index], c)
		}
		e.reply("\x1b]4;%d;%s%s", index, colorName(c), end)
	}
}

func colorName(c color.Color) string {
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("rgb:%04x/%04x/%04x", r, g, b)
}
