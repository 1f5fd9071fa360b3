package engine

import (
	"bytes"

	"github.com/hailmux/hailmux/engine/internal/grid"
	"github.com/hailmux/hailmux/engine/internal/vt"
)

// A Screen is a terminal as a reader sees it. While a program draws under
// synchronized output, that is its last whole frame.
type Screen struct {
	Cols, Rows int
	Cursor     Cursor
	Modes      Modes
	Title      string
	// Lines keep their numbers as they scroll: First is the oldest line of the
	// scrollback and Top is row 0. The alternate screen has no scrollback.
	First, Top int
	// Epoch changes when lines get new numbers, as they do at a new width.
	Epoch int

	emu *vt.Emulator
}

// Read calls read with the screen, under the terminal's lock and without
// copying. It must be brief, call no method of the terminal, and neither
// change nor keep a row's Cells or Table.
func (t *Terminal) Read(read func(s Screen)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	read(screenOf(t.emu))
}

func screenOf(emu *vt.Emulator) Screen {
	s := Screen{Cursor: emu.Cursor(), Modes: emu.Modes(), Title: emu.Title(), Epoch: emu.Epoch(), emu: emu}
	s.Cols, s.Rows = emu.Size()
	s.First, s.Top = emu.Lines()
	return s
}

// Row returns row y of the screen, counted from 0; any other row is blank.
func (s Screen) Row(y int) Row { return s.emu.Row(y) }

// Line returns a line of the scrollback or the screen by its number; any other
// is blank. A line of the scrollback is valid only until the next call.
func (s Screen) Line(n int) Row { return s.emu.Line(n) }

// TextOptions choose what Text returns.
type TextOptions struct {
	Scrollback bool // start at the oldest line, not at the top of the screen
	ANSI       bool // keep styles and links, as escape sequences
	Join       bool // make one line of rows that wrapped
}

// Text returns the screen, each row ended by a newline, without trailing
// blanks or trailing blank rows.
func (t *Terminal) Text(opts TextOptions) (text string) {
	if opts.Scrollback {
		return screenOf(t.clone()).Text(opts)
	}
	t.Read(func(s Screen) { text = s.Text(opts) })
	return text
}

// Text is like the terminal's Text.
func (s Screen) Text(opts TextOptions) string {
	from := s.Top
	if opts.Scrollback {
		from = s.First
	}
	var out []byte
	for n := from; n < s.Top+s.Rows; n++ {
		row := s.Line(n)
		row.Wrapped = row.Wrapped && opts.Join
		if opts.ANSI {
			var enc grid.Encoder
			out = enc.AppendCells(out, grid.Content(row), row.Table)
			out = enc.AppendReset(out)
		} else {
			out = row.AppendText(out)
		}
		if !row.Wrapped {
			out = append(bytes.TrimRight(out, " "), '\n')
		}
	}
	out = bytes.TrimRight(out, " \n")
	if len(out) == 0 {
		return ""
	}
	return string(append(out, '\n'))
}
