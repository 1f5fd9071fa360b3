// Package engine is a terminal: a PTY, given as a descriptor, and its screen.
// It knows nothing of what runs there.
//
//	PTY ── output ──▶ Terminal ──▶ Watch, Read, Text   what it shows
//	 ▲                  │  │ ────▶ Listen              what else it said
//	 └─ replies, Input ─┘  └─────▶ Snapshot, Follow ──▶ Apply, on a copy
//
// Terminal (terminal.go) adds locking and listeners to the emulator in
// internal/vt, which keeps its cells in internal/grid. Screen (screen.go) is
// the view that readers get, follow.go copies terminals, internal/input
// encodes keys, and PTY (pty.go) moves the bytes, waiting for them in ttywait.
// On their way they pass through a file that outlives a crash (log.go and
// internal/ring), from which checkpoint.go rebuilds the terminal.
// This file exports the values that the internal packages define.
package engine

import (
	"github.com/hailmux/hailmux/engine/internal/grid"
	"github.com/hailmux/hailmux/engine/internal/input"
	"github.com/hailmux/hailmux/engine/internal/vt"
)

// What a screen is made of.
type (
	// A Cell is one column of a row: a small comparable value, blank when zero.
	Cell = grid.Cell
	// A Row is the cells of one row, with its wrap flag and change stamp.
	Row = grid.Row
	// A Table holds the long graphemes and the links that cells refer to.
	// To mix cells of several terminals, Adopt them into a table of your own.
	Table = grid.Table
	// A Style is a cell's colours and attributes.
	Style = grid.Style
	// Attrs is a set of text attributes.
	Attrs = grid.Attrs
	// A Color is the default (zero), a palette entry or a true colour.
	Color = grid.Color
	// A Cursor is where and how the cursor shows.
	Cursor = vt.Cursor
	// Modes are the kinds of input and screen that a program asked for.
	Modes = vt.Modes
	// MouseTracking says which mouse events a program wants.
	MouseTracking = vt.MouseTracking
	// Colors are the outer terminal's, for replies to queries.
	Colors = vt.Colors
)

// The attributes that callers set or look for. A terminal keeps others too.
// Underline is one value of the bits AnyUnderline.
const (
	Bold         = grid.Bold
	Dim          = grid.Dim
	Italic       = grid.Italic
	Reverse      = grid.Reverse
	Underline    = grid.Underline
	AnyUnderline = grid.AnyUnderline
)

// The kinds of colour.
const (
	DefaultColor = grid.DefaultColor
	BasicColor   = grid.BasicColor
	IndexedColor = grid.IndexedColor
	TrueColor    = grid.TrueColor
)

// The levels of mouse tracking; each includes those before it.
const (
	MouseOff     = vt.MouseOff
	MousePresses = vt.MousePresses
	MouseClicks  = vt.MouseClicks
	MouseDrags   = vt.MouseDrags
	MouseMoves   = vt.MouseMoves
)

// Basic returns one of the 16 colours of SGR 30 to 37 and 90 to 97.
func Basic(n uint8) Color { return grid.Basic(n) }

// Indexed returns an entry of the 256-colour palette.
func Indexed(n uint8) Color { return grid.Indexed(n) }

// RGB returns a true colour.
func RGB(r, g, b uint8) Color { return grid.RGB(r, g, b) }

// Width is the number of columns that text without control codes covers.
func Width(text string) int { return grid.Width(text) }

// AppendSGR appends the sequence that changes a terminal's pen from one style
// to another, or nothing if they are equal.
func AppendSGR(dst []byte, from, to Style) []byte { return grid.AppendSGR(dst, from, to) }

// What a program says besides what it draws.
type (
	// An Event has a Kind and, for most kinds, a Text.
	Event = vt.Event
	// EventKind says what an Event is.
	EventKind = vt.EventKind
)

// The kinds of event, and what their Text holds.
const (
	EventTitle        = vt.Title        // the new title
	EventStatus       = vt.Status       // the body of OSC 7501, such as "state=idle:app=x"
	EventBell         = vt.Bell         // nothing
	EventNotification = vt.Notification // the message of OSC 9, 99 or 777
	EventClipboard    = vt.Clipboard    // the text to copy, from OSC 52
	EventModes        = vt.ModesChanged // nothing: Modes, and so ModesSnapshot, changed
	EventCrash        = vt.Crash        // the emulator's panic and stack; the screen was cleared
	EventMark         = vt.Mark         // the body of OSC 7788, which a shell sends around its commands
	EventProgress     = vt.Progress     // the state of OSC 9;4, such as "3"
)

// What is sent to a program.
type (
	// An Input is a Key, Text, Paste, Mouse or Focus.
	Input = input.Input
	// A Key is a key press; an ultraviolet Key converts to it.
	Key = input.Key
	// Text is sent as it is, in every mode.
	Text = input.Text
	// A Paste is bracketed if the program asked for that. Paste markers
	// inside it are disarmed.
	Paste = input.Paste
	// A Mouse is a mouse event in the terminal's own cells, counted from 0.
	Mouse = input.Mouse
	// MouseAction says what the mouse did.
	MouseAction = input.MouseAction
	// Focus says that the terminal gained or lost the focus.
	Focus = input.Focus
)

// The actions of a mouse. A turn of the wheel is a press.
const (
	MousePress   = input.Press
	MouseRelease = input.Release
	MouseMotion  = input.Motion
)

// ParseKey reads a key by tmux's name for it: a character, or a name such as
// Enter, Escape, BTab, PageUp or F5, after any of C-, M- and S-.
func ParseKey(name string) (Key, error) { return input.ParseKey(name) }

// KeyName returns bubbletea's name for a key that a person wrote. It takes what
// ParseKey does, and also forms such as "Ctrl+A" and "shift+left".
func KeyName(written string) (string, error) { return input.KeyName(written) }
