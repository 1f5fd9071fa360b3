package api

// Calls that lend a terminal to the server.
var (
	// Attach runs the interface on the terminal whose descriptor comes with the call. The first request
	// says that the server has it, and the end of the feed that the server has let go of it. Only
	// hailmux's own processes call it.
	Attach = Feed[AttachParams, TerminalRequest]{Name: "terminal.attach"}
	// Tell passes news from the client to its running Attach call. Only hailmux's own processes call it.
	Tell = Method[TerminalNews, Nothing]{Name: "terminal.tell"}
)

// Start says where the interface opens.
type Start struct {
	Focus string `json:"focus,omitempty"` // a pane's id
	View  string `json:"view,omitempty"`  // "history", [ViewInbox], or empty for the panes
}

// ViewInbox is the inbox alone. Such a terminal shows no pane, and so sizes and wakes none.
const ViewInbox = "inbox"

// Size is a terminal's size in cells.
type Size struct {
	Cols int `json:"cols"`
	Rows int `json:"rows"`
}

// AttachParams describes the terminal. Its environment is that of the connection.
type AttachParams struct {
	Start
	Size
	Terminal string `json:"terminal"` // a unique name that the client chose
	Dir      string `json:"dir"`
}

// TerminalRequest is what the server asks of the client.
type TerminalRequest struct {
	// Focus is the pane to start on after a reconnect.
	Focus string `json:"focus,omitempty"`
	// Copy is text for the clipboard. The client answers with TerminalNews.Copied.
	Copy string `json:"copy,omitempty"`
	// Then comes last, and says what to do when the feed has ended.
	Then Sequel `json:"then,omitempty"`
}

// Sequel is what follows an Attach call. With none, the client exits.
type Sequel string

// The sequels.
const (
	SequelSuspend   Sequel = "suspend"
	SequelReconnect Sequel = "reconnect"
)

// TerminalNews is one thing that the client tells the server.
type TerminalNews struct {
	Terminal string `json:"terminal"`
	Size     *Size  `json:"size,omitempty"`
	// Copied names the tool that took the text, or is empty if none did.
	Copied *string `json:"copied,omitempty"`
	// Release asks for the terminal back.
	Release bool `json:"release,omitempty"`
}
