package vt

import "image/color"

// An Event is something that a program said besides what it drew.
type Event struct {
	Kind EventKind
	// Text is free of control codes, except in a Clipboard or Crash event.
	Text string
	// Title is the heading of a Notification, if it has one.
	Title string
}

// EventKind says what an Event is, and so what its Text holds.
type EventKind uint8

// The kinds of event.
const (
	Title        EventKind = iota + 1 // the new title
	Status                            // the body of OSC 7501, such as "state=idle:app=x"
	Bell                              // no text
	Notification                      // the message of OSC 9, 99 or 777
	Clipboard                         // the text to copy, from OSC 52
	ModesChanged                      // no text
	Crash                             // the emulator's panic and stack
	Mark                              // the body of OSC 7788, which a shell sends around its commands
	Progress                          // the state of OSC 9;4, such as "3"
)

// Colors are the outer terminal's, for replies to a program's queries. Where
// one is nil, the reply is that of an xterm with a black background.
type Colors struct {
	Foreground, Background, Cursor color.Color
	Palette                        [16]color.Color
}

// A Cursor is where and how the cursor shows.
type Cursor struct {
	X, Y    int
	Visible bool
	// Shape is the number of DECSCUSR: 0 for the user's own, then a blinking
	// and a steady block (1, 2), underline (3, 4) and bar (5, 6).
	Shape uint8
}
