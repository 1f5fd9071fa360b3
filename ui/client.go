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
	session  *display.Session
	release  context.CancelCauseFunc
	focus    chan string // holds the newest focused pane that the client has not heard of
	toCopy   chan string // text for its clipboard
	copiedBy chan string // the tool that took the text
}

func newClient(release context.CancelCauseFunc) *client {
	return &client{
		release:  release,
		focus:    make(chan string, 1),
		toCopy:   make(chan string),
		copiedBy: make(chan string, 1),
	}
}

// forward sends requests, beginning with the empty one that accepts the terminal.
func (c *client) forward(ctx context.Context, send func(api.TerminalRequest) error) {
	var request api.TerminalRequest
	for {
		if err := send(request); err != nil {
			return
		}
		select {
		case pane := <-c.focus:
			request = api.TerminalRequest{Focus: pane}
		case text := <-c.toCopy:
			request = api.TerminalRequest{Copy: text}
		case <-ctx.Done():
			return
		}
	}
}

func (c *client) takeNews(news api.TerminalNews) {
	switch {
	case news.Release:
		c.release(errReleased)
	case news.Size != nil:
		c.session.Resize(*news.Size)
	case news.Copied != nil:
		select {
		case c.copiedBy <- *news.Copied:
		default: // Nobody asked.
		}
	}
}

// setFocus replaces a focus that was not sent yet. It has one caller, so the
// room that it makes stays free and it never blocks.
func (c *client) setFocus(pane string) {
	select {
	case <-c.focus:
	default:
	}
	c.focus <- pane
}

// copy has the client try its clipboard tools, and names the one that took the text.
func (c *client) copy(ctx context.Context, text string) (tool string) {
	select {
	case c.toCopy <- text:
	case <-ctx.Done():
	}
	select {
	case tool = <-c.copiedBy:
	case <-ctx.Done():
	}
	return tool
}
