// Package views is what the views over the main screen have in common. Each view
// is a package below this one.
//
//	view.go      the contract of a view, and its messages
//	context.go   what a view knows of its terminal and the server
//	job.go       work that runs away from Update, whose result comes back to its view
//	call.go      a call whose result is only a toast
//	reword.go    the server's messages in words for the screen
//	editor.go    the person's editor
//	checkout.go  when a pane's files may have changed, and who else works on them
package views

import (
	"image"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/ui/internal/widget"
)

// A View takes the keys until it closes. The main screen frames its page,
// centres it, and puts its hints on the bottom line.
//
// The top view gets keys, pastes and the mouse, the last in cells from its
// page's top left corner. A click comes only from the left button and on the
// page. Every open view gets the results of commands and PanesMsg.
// Esc is the view's to handle; Ctrl+C and the prefix close it.
type View interface {
	Init() tea.Cmd
	Update(tea.Msg) tea.Cmd
	// Draw follows every Update, and gets the most room that there is inside
	// the frame: at least 1x1.
	Draw(width, height int) Page
}

// A Page is one picture of a view.
type Page struct {
	Title  string        // plain text, in the top border
	Note   string        // plain text, in the bottom border: a count or a position
	Width  int           // 0 for all the room
	Lines  []string      // styled; padded or cut to Width, and cut to the room
	Hints  []widget.Hint // most useful first: the last, Esc aside, are dropped when narrow
	Cursor *image.Point  // in the page; nil hides it
	// Preview leaves the screen behind the page undimmed.
	Preview bool
}

// PanesMsg says that Context.Panes has changed.
type PanesMsg struct{}

// ToastMsg has the main screen show a short message for a few seconds. A
// command returns it when its work is done.
type ToastMsg struct {
	Text   string
	Failed bool
}

// ReturnMsg says that a pane which a view opened for an errand has done it. The main
// screen closes the pane, and opens the view again if the person is still there.
type ReturnMsg struct {
	From string // the pane's id
	To   View
}

// Failure is the toast for an error.
func Failure(err error) ToastMsg { return ToastMsg{Text: err.Error(), Failed: true} }

// Screen is what a view may ask of the main screen, from Update only. Each
// request holds before the next key, so fast typing never lands in the wrong place.
type Screen interface {
	// Open opens a view above the current one.
	Open(View)
	// Close closes a view and those above it.
	Close(View)
	// Start runs a command that outlasts the view.
	Start(tea.Cmd)
	// Jump closes every view and focuses a pane, once it has appeared.
	Jump(pane string)
	// Copy puts text on the person's clipboard and tells them how it went. Control
	// codes become symbols, so that the text cannot press keys where it is pasted.
	Copy(text string)
	// Toast shows a short message for a few seconds.
	Toast(text string)
	// Fail shows an error.
	Fail(err error)
}
