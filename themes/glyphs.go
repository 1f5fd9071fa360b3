package themes

// Glyphs are the symbols of the interface. Each is one column wide.
type Glyphs struct {
	starting, idle, working, question, done, error, exited, suspended string // see [Theme.State]

	Cursor    string // before the selected row
	Prompt    string // before a text field
	Dot       string // between details on a line
	Ellipsis  string
	Bullet    string
	Branch    string // before what belongs to the row above
	Folded    string
	Unfolded  string
	Checked   string
	Unchecked string
	Left      string
	Right     string
	Up        string
	Down      string

	Frame      Frame
	FocusFrame Frame // heavier than Frame
}

// Frame is the pieces of a box.
type Frame struct {
	Horizontal, Vertical                       string
	TopLeft, TopRight, BottomLeft, BottomRight string
	TeeLeft, TeeRight                          string // where a rule meets the sides
}

var unicodeGlyphs = Glyphs{
	starting: "◌", idle: "○", working: "◐", question: "?", done: "✓", error: "✗", exited: "■", suspended: "‖",
	Cursor: "▌", Prompt: "›", Dot: "·", Ellipsis: "…", Bullet: "•", Branch: "└",
	Folded: "▸", Unfolded: "▾", Checked: "●", Unchecked: "○",
	Left: "←", Right: "→", Up: "↑", Down: "↓",
	Frame:      Frame{"─", "│", "╭", "╮", "╰", "╯", "├", "┤"},
	FocusFrame: Frame{"━", "┃", "┏", "┓", "┗", "┛", "┣", "┫"},
}

var asciiGlyphs = Glyphs{
	starting: ".", idle: "o", working: "*", question: "?", done: "+", error: "!", exited: "x", suspended: "z",
	Cursor: ">", Prompt: ">", Dot: "-", Ellipsis: "~", Bullet: "*", Branch: "`",
	Folded: ">", Unfolded: "v", Checked: "x", Unchecked: "o",
	Left: "<", Right: ">", Up: "^", Down: "v",
	Frame:      Frame{"-", "|", "+", "+", "+", "+", "+", "+"},
	FocusFrame: Frame{"=", "#", "#", "#", "#", "#", "#", "#"},
}
