package ui

import (
	"context"
	"errors"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/display"
)

var errReleased = errors.New("the client took its terminal back")

// client is the server's end of the conversation with a terminal's owner.
// One that has stopped reading holds up nothing but itself.
type client struct {
	session *display.Session
	release context.CancelCauseFunc
	focus   chan string // holds the newest
	texts   chan string
	tools   chan string
}

func newClient(release context.CancelCauseFunc) *client {
	return &client{release: release, focus: make(chan string, 1), texts: make(chan string), tools: make(chan string, 1)}
}

// forward sends requests, beginning with the empty one that accepts the terminal.
func (c *client) forward(ctx context.Context, send func(api.TerminalRequest) error) {
	for request := (api.TerminalRequest{}); send(request) == nil; {
		select {
		case pane := <-c.focus:
			request = api.TerminalRequest{Focus: pane}
		case text := <-c.texts:
			request = api.TerminalRequest{Copy: text}
		case <-ctx.Done():
			return
		}
	}
}

func (c *client) hear(news api.TerminalNews) {
	switch {
	case news.Release:
		c.release(errReleased)
	case news.Size != nil:
		c.session.Resize(*news.Size)
	case news.Copied != nil:
		select {
		case c.tools <- *news.Copied:
		default: // nobody asked
		}
	}
}

// focused has one caller, so the room that it makes stays free.
func (c *client) focused(pane string) {
	select {
	case <-c.focus:
	default:
	}
	c.focus <- pane
}

func (c *client) copy(ctx context.Context, text string) (tool string) {
	select {
	case c.texts <- text:
	case <-ctx.Done():
	}
	select {
	case tool = <-c.tools:
	case <-ctx.Done():
	}
	return tool
}
