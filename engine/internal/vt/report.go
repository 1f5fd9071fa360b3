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
	e.replies = fmt.Appendf(e.replies, format, args...)
}

// report answers c if it is a query.
func (e *Emulator) report(c *csi) {
	type query struct {
		name  sequenceName
		param int
	}
	if c.middle == '$' && c.final == 'p' && (c.prefix == 0 || c.prefix == '?') {
		e.reportMode(c)
		return
	}
	switch (query{c.name(), c.param(0)}) {
	case query{sequenceName{0, 0, 'c'}, 0}: // DA1: a VT220 with colour and a clipboard
		e.reply("\x1b[?62;22;52c")
	case query{sequenceName{'>', 0, 'c'}, 0}: // DA2
		e.reply("\x1b[>1;10;0c")
	case query{sequenceName{'>', 0, 'q'}, 0}: // XTVERSION
		e.reply("\x1bP>|hailmux" + stringTerminator)
	case query{sequenceName{0, 0, 'n'}, 5}: // DSR
		e.reply("\x1b[0n")
	case query{sequenceName{0, 0, 'n'}, 6}: // CPR
		e.reply("\x1b[%d;%dR", e.addressedRow()+1, e.addressedColumn()+1)
	case query{sequenceName{'?', 0, 'n'}, 6}: // DECXCPR
		e.reply("\x1b[?%d;%dR", e.addressedRow()+1, e.addressedColumn()+1)
	case query{sequenceName{'?', 0, 'n'}, 996}:
		e.reportScheme()
	case query{sequenceName{'?', 0, 'u'}, 0}: // kitty's keyboard flags
		e.reply("\x1b[?%du", e.Modes().KittyKeys)
	case query{sequenceName{'?', 0, 'm'}, 4}: // XTQMODKEYS
		e.reply("\x1b[>4;%dm", e.modes.ModifyOtherKeys)
	}
}

// reportMode is DECRQM.
func (e *Emulator) reportMode(c *csi) {
	state := e.modeState(c.mode(0))
	if c.prefix == '?' {
		e.reply("\x1b[?%d;%d$y", c.param(0), state)
	} else {
		e.reply("\x1b[%d;%d$y", c.param(0), state)
	}
}

// modeState returns DECRPM's number for the state of a mode.
func (e *Emulator) modeState(m mode) int {
	const (
		unknown = iota
		set
		reset
		alwaysSet
	)
	var on bool
	switch {
	case m == modeGraphemes:
		return alwaysSet
	case e.flag(m) != nil:
		on = *e.flag(m)
	case m.isAltScreen():
		on = e.main != nil
	case m.tracking() != MouseOff:
		on = m.tracking() == e.modes.Mouse
	default:
		return unknown
	}
	if on {
		return set
	}
	return reset
}

// deviceControl answers DECRQSS, and says no to every XTGETTCAP.
func (e *Emulator) deviceControl(body string) {
	switch {
	case body == "$qm":
		codes := strings.TrimPrefix(string(grid.AppendSGR(nil, grid.Style{}, e.pen.Style())), "\x1b[")
		if codes == "" {
			e.reply("\x1bP1$r0m" + stringTerminator)
		} else {
			e.reply("\x1bP1$r0;%s"+stringTerminator, codes)
		}
	case body == "$qr":
		e.reply("\x1bP1$r%d;%dr"+stringTerminator, e.top+1, e.bottom+1)
	case body == "$q q":
		e.reply("\x1bP1$r%d q"+stringTerminator, e.shape)
	case strings.HasPrefix(body, "$q"), strings.HasPrefix(body, "+q"):
		e.reply("\x1bP0%cr"+stringTerminator, body[0])
	}
}

// SetColors gives the outer terminal's colours.
func (e *Emulator) SetColors(c Colors) {
	wasDark := e.colors.isDark()
	e.colors = c
	if e.modes.SchemeReports && c.isDark() != wasDark {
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
	background := cmp.Or[color.Color](e.colors.Background, color.Black)
	colors := [...]color.Color{foreground, background, cmp.Or(e.colors.Cursor, foreground)}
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
