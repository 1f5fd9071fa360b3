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

// A mode is the number of an ANSI mode, or private plus that of a DEC mode.
type mode int

const (
	private mode = 1 << 16

	modeInsert        mode = 4
	modeNewLine       mode = 20
	modeAppCursor          = private + 1
	modeOrigin             = private + 6
	modeAutowrap           = private + 7
	modeShowCursor         = private + 25
	modeOldAltScreen       = private + 47
	modeAppKeypad          = private + 66
	modeSideMargins        = private + 69
	modeFocus              = private + 1004
	modeMouseUTF8          = private + 1005
	modeMouseSGR           = private + 1006
	modeAltScroll          = private + 1007
	modeBareAltScreen      = private + 1047
	modeSaveCursor         = private + 1048
	modeAltScreen          = private + 1049
	modePaste              = private + 2004
	modeSync               = private + 2026
	modeGraphemes          = private + 2027
	modeScheme             = private + 2031
)

// inputFlags are the modes that are plain flags of Modes.
var inputFlags = [...]mode{
	modeNewLine, modeAppCursor, modeAppKeypad, modeFocus, modeMouseUTF8,
	modeMouseSGR, modeAltScroll, modePaste, modeScheme,
}

// Modes returns the modes that the program has set.
func (e *Emulator) Modes() Modes {
	m := e.modes
	m.AltScreen = e.main != nil
	m.KittyKeys = e.keys.flags[e.keys.depth]
	return m
}

// flag returns where a mode is kept, if that is in a flag.
func (e *Emulator) flag(m mode) *bool {
	switch m {
	case modeInsert:
		return &e.insert
	case modeNewLine:
		return &e.modes.NewLine
	case modeAppCursor:
		return &e.modes.AppCursor
	case modeOrigin:
		return &e.origin
	case modeAutowrap:
		return &e.autowrap
	case modeShowCursor:
		return &e.showCursor
	case modeAppKeypad:
		return &e.modes.AppKeypad
	case modeSideMargins:
		return &e.sides.allowed
	case modeFocus:
		return &e.modes.FocusReports
	case modeMouseUTF8:
		return &e.modes.MouseUTF8
	case modeMouseSGR:
		return &e.modes.MouseSGR
	case modeAltScroll:
		return &e.modes.AltScroll
	case modePaste:
		return &e.modes.BracketedPaste
	case modeSync:
		return &e.frame.held
	case modeScheme:
		return &e.modes.SchemeReports
	default:
		return nil
	}
}

func (m mode) isAltScreen() bool {
	return m == modeAltScreen || m == modeBareAltScreen || m == modeOldAltScreen
}

// tracking returns the level of mouse tracking that m stands for, or MouseOff.
func (m mode) tracking() MouseTracking {
	for _, level := range [...]MouseTracking{MousePresses, MouseClicks, MouseDrags, MouseMoves} {
		if m == private+mode(level) {
			return level
		}
	}
	return MouseOff
}

func (c *csi) mode(i int) mode {
	if c.prefix == '?' {
		return private + mode(c.param(i))
	}
	return mode(c.param(i))
}

func (e *Emulator) setModes(c *csi) {
	for i := range c.n {
		e.setMode(c.mode(i), c.final == 'h')
	}
}

func (e *Emulator) setMode(m mode, on bool) {
	switch {
	case m == modeOrigin:
		e.origin = on
		e.moveTo(0, 0)
	case m == modeAutowrap:
		e.setAutowrap(on)
	case m == modeSideMargins:
		e.allowSideMargins(on)
	case m == modeSync && on:
		e.hold()
	case e.flag(m) != nil:
		*e.flag(m) = on
	case m.isAltScreen() && on != (e.main != nil):
		if m == modeAltScreen && on {
			e.saveCursor()
		}
		e.useAltScreen(on)
		if m == modeAltScreen && !on {
			e.restoreCursor()
		}
	case m == modeSaveCursor && on:
		e.saveCursor()
	case m == modeSaveCursor:
		e.restoreCursor()
	case m.tracking() != MouseOff && on:
		e.modes.Mouse = m.tracking()
	case m.tracking() != MouseOff:
		e.modes.Mouse = MouseOff
	}
}

func (e *Emulator) setAutowrap(on bool) {
	if on != e.autowrap {
		e.autowrap = on
		e.cancelWrap()
	}
}

// A keyStack holds the kitty keyboard protocol's flags; flags[depth] are in force.
type keyStack struct {
	flags [16]uint8
	depth int
}

const allKeyFlags = 1<<5 - 1

// push forgets the oldest entry of a full stack.
func (s *keyStack) push(flags int) {
	if s.depth < len(s.flags)-1 {
		s.depth++
	} else {
		copy(s.flags[:], s.flags[1:])
	}
	s.flags[s.depth] = uint8(flags & allKeyFlags)
}

func (s *keyStack) pop(n int) {
	clear(s.flags[max(s.depth-n+1, 0):])
	s.depth = max(s.depth-n, 0)
}

// change sets, adds or removes flags in the entry that is in force.
func (s *keyStack) change(flags, how int) {
	const (
		set = iota + 1
		add
		remove
	)
	top := &s.flags[s.depth]
	given := uint8(flags & allKeyFlags)
	switch how {
	case set:
		*top = given
	case add:
		*top |= given
	case remove:
		*top &^= given
	}
}
