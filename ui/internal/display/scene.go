// Package display is everything between one terminal and the panes.
//
//	terminal → input.Decoder → queue → router ─┬→ the focused pane, or its copy mode
//	                                           └→ Model.Update → Scene
//	Scene + a viewport for each pane → canvas → painter → terminal
//
// A [Session] joins the two halves. The bridge runs the model under bubbletea;
// the compositor and its pacer decide when the canvas is painted.
//
// A [Model] holds the interface's state and describes what to show as a
// [Scene]. Pane output and the keys for the focused pane never pass through
// Update, yet stay in order with the keys that do: the router waits for the
// scene that follows each interface key before it looks at the next. Where that
// key starts slow work, the scene holds the queue until the work is done.
package display

import (
	"image"
	"image/color"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/ui/internal/display/copymode"
)

// Model is a bubbletea model that draws a Scene instead of a string.
//
// Besides the results of its commands, Update gets:
//   - tea.WindowSizeMsg and tea.ColorProfileMsg, before the first Scene call
//   - tea.BackgroundColorMsg, when the terminal has answered and when it changes
//   - tea.FocusMsg and tea.BlurMsg, for the terminal's window
//   - tea.KeyPressMsg and tea.PasteMsg, as [Scene.Keys] and [Scene.Reserved] say
//   - tea.MouseClickMsg, MouseMotionMsg (drags), MouseReleaseMsg and
//     MouseWheelMsg outside the panes, or anywhere while Scene.Keys is empty;
//     a drag stays with whoever got its click
//   - the messages of this package
//
// tea.Quit detaches.
type Model interface {
	Init() tea.Cmd
	Update(tea.Msg) tea.Cmd
	// Scene is called after every Update. The display keeps the result, so
	// its slices and its functions must not depend on later changes.
	Scene() Scene
}

// Scene is one picture of the interface, in cells from the top left corner.
// Whatever lies outside the terminal is cut off.
type Scene struct {
	Chrome   []Layer // below the panes, bottom first
	Panes    []Pane
	Overlays []Layer // above the panes, bottom first
	// PopupFrame, if set, goes round the last pane. Both cover the other panes, which get no mouse.
	PopupFrame []Layer
	// Dim draws all that is below the overlays faintly.
	Dim bool

	// Keys names the pane that gets keys and pastes and shows its cursor.
	// When it is empty the model gets them.
	Keys string
	// Reserved picks the keys, such as the prefix, that go to the model even
	// while a pane has the keys. It may be nil.
	Reserved func(tea.KeyPressMsg) bool
	// Hold keeps the person's keys, pastes and mouse waiting, in order. They
	// are routed by the first scene without it.
	Hold bool
	// Interrupts picks the keys that ask to end a hold. While it is set, they
	// and any click are preceded by an InterruptMsg.
	Interrupts func(tea.KeyPressMsg) bool
	// Cursor is shown while Keys is empty; nil hides it.
	Cursor *tea.Cursor

	// Current is the focused pane, even under a view. A terminal that
	// reconnects starts on it.
	Current string
	// Title is the window's title.
	Title string
	// Selection and Match are the backgrounds of selected text and of copy
	// mode's matches and labels; text on them is black or white, whichever
	// reads better. Nil means reverse video.
	Selection, Match color.Color
}

// Layer is a block of text, styled with SGR and OSC 8 sequences as lipgloss
// writes them; other control codes are dropped. Each line covers just its own
// width. A line is parsed once and remembered while it stays in the scene.
type Layer struct {
	X, Y int
	Text string
}

// Pane places a pane's screen. A screen larger than Area is cut so that its
// cursor stays in view, and a smaller one is padded.
type Pane struct {
	ID   string
	Area image.Rectangle // inside the frame
}

// Terminal is what a model may ask of its terminal. No method blocks; all may
// be called from Update, and hold before the next key is routed.
type Terminal interface {
	// Copy puts text on the client's clipboard; a CopiedMsg follows.
	Copy(text string)
	// Emit writes a sequence that draws nothing, such as a bell or a desktop
	// notification. The caller has made its text safe.
	Emit(sequence string)
	// Pass gives a pane the key that Update is handling.
	Pass(pane string)
	// Paste gives a pane text, as if the person had pasted it in their terminal.
	Paste(pane, text string)
	// DropHeld throws away the input that waits because of [Scene.Hold].
	DropHeld()
	// CopyMode starts copy mode in a pane. It takes that pane's keys until the person leaves it.
	CopyMode(pane string, style copymode.Style, how copymode.Opening)
	// Redraw paints every cell again.
	Redraw()
	// Suspend hands the terminal back and stops the client, as Ctrl+Z would.
	// When it continues, a new model starts on Scene.Current.
	Suspend()
}

// PaneClickMsg says that a pane without the keys was clicked. That click never
// reaches the pane's program, so that focusing cannot answer a dialog.
type PaneClickMsg struct{ Pane string }

// InterruptMsg says that the person wants a hold to end; see [Scene.Interrupts].
type InterruptMsg struct{}

// CopyModeMsg says that a pane entered or left copy mode, by key or by wheel.
type CopyModeMsg struct {
	Pane   string
	Active bool
}

// CopiedMsg says how a copy ended.
type CopiedMsg struct {
	Chars int
	// Tool is the clipboard program that took the text. When it is empty the
	// text was offered to the terminal, which may have ignored it.
	Tool string
	// Pane is the one whose program set the clipboard, or empty if the person did.
	Pane string
}

// DroppedMsg says why input did not reach a pane, or, with no Pane, why it was
// not read at all.
type DroppedMsg struct {
	Pane string
	Err  error
}
