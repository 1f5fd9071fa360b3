package vt

// Modes are the settings by which a program asks for a kind of input or screen.
type Modes struct {
	AltScreen      bool
	AppCursor      bool // arrows send SS3
	AppKeypad      bool
	NewLine        bool // Enter sends CR LF, and LF returns the carriage
	BracketedPaste bool
	FocusReports   bool
	SchemeReports  bool // a change between dark and light is reported
	AltScroll      bool // on the alternate screen the wheel sends arrows
	Mouse          MouseTracking
	MouseSGR       bool
	MouseUTF8      bool
	// KittyKeys holds the flags of the kitty keyboard protocol.
	KittyKeys uint8
	// ModifyOtherKeys is xterm's level: 0, 1 or 2.
	ModifyOtherKeys uint8
}

// MouseTracking says which mouse events a program wants. Each level includes
// those before it, and its value is the number of its mode.
type MouseTracking uint16

// The levels of mouse tracking.
const (
	MouseOff     MouseTracking = 0
	MousePresses MouseTracking = 9
	MouseClicks  MouseTracking = 1000
	MouseDrags   MouseTracking = 1002
	MouseMoves   MouseTracking = 1003
)
