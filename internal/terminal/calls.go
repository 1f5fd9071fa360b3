// Package terminal lends a person's terminal to the server and takes it back.
//
// The client (client.go) sets the terminal up, passes a descriptor for it with
// the [Attach] feed, and stays to do what only it can: notice resizes, reach
// the clipboard, reconnect, and restore the terminal (terminal.go). Whoever
// reads and draws does so through a [Device].
package terminal

import "github.com/hailmux/hailmux/internal/api"

var (
	// Attach runs the interface on the terminal whose descriptor comes with the
	// call. The first request says that the server has it, and the end of the
	// feed that the server has let go of it.
	Attach = api.Feed[Params, Request]{Name: "terminal.attach"}
	// Tell passes news from the client to its running Attach call.
	Tell = api.Method[News, api.Nothing]{Name: "terminal.tell"}
)

// Start says where the interface opens.
type Start struct {
	Focus string `json:"focus,omitempty"` // a pane's id
	View  string `json:"view,omitempty"`  // "history", or empty for the panes
}

// Size is a terminal's size in cells.
type Size struct {
	Cols int `json:"cols"`
	Rows int `json:"rows"`
}

// Params describe the terminal. Its environment is that of the connection.
type Params struct {
	Start
	Size
	Terminal string `json:"terminal"` // a unique name that the client chose
	Dir      string `json:"dir"`
}

// Request is what the server asks of the client.
type Request struct {
	// Focus is the pane to start on after a reconnect.
	Focus string `json:"focus,omitempty"`
	// Copy is text for the clipboard. The client answers with News.Copied.
	Copy string `json:"copy,omitempty"`
	// Then comes last, and says what to do when the feed has ended.
	Then Sequel `json:"then,omitempty"`
}

// Sequel is what follows an Attach call. With none, the client exits.
type Sequel string

// The sequels.
const (
	Suspend   Sequel = "suspend"
	Reconnect Sequel = "reconnect"
)

// News is one thing that the client tells the server.
type News struct {
	Terminal string `json:"terminal"`
	Size     *Size  `json:"size,omitempty"`
	// Copied names the tool that took the text, or is empty if none did.
	Copied *string `json:"copied,omitempty"`
	// Release asks for the terminal back.
	Release bool `json:"release,omitempty"`
}
