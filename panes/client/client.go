// Package client drives a running hailmux server from a Go program: start an
// agent, send it prompts, answer its questions and follow its events.
//
// A [Client] is safe for concurrent use. Each call has a connection of its own,
// and those that are safe to repeat carry on across a restart of the server.
// A failure that the server reports is an [*Error].
package client

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
)

// The protocol's vocabulary. docs/protocol.md describes each field.
type (
	// Spec says what to run in a new pane.
	Spec = api.Spec
	// Pane describes a pane.
	Pane = api.Pane
	// State is what a pane is doing, such as "working", "question" or "done".
	State = api.State
	// Waited is where a wait ended.
	Waited = api.Waited
	// Turn is one prompt and the agent's work on it.
	Turn = api.Turn
	// Question is a dialog that waits for a person.
	Question = api.Question
	// Answer is an answer to a pane's question: an Effect, Options, or Text alone.
	Answer = api.AnswerParams
	// Event is one entry of the event log.
	Event = api.Event
	// Error is a failure with a code, such as "not_found" or "no_question".
	Error = api.Error
)

// The effects that an [Answer] can ask for.
const (
	Allow = api.EffectAllow
	Deny  = api.EffectDeny
)

// Client talks to one server. It holds nothing that needs closing.
type Client struct{ server rpc.Dialer }

// Connect checks that a server listens at socket. With "", that is the server
// that the hailmux command would reach; `hailmux server start` starts it.
func Connect(ctx context.Context, socket string) (*Client, error) {
	if socket == "" {
		var err error
		if socket, err = rpc.DefaultSocket(); err != nil {
			return nil, err
		}
	}
	c := &Client{server: func() (*rpc.Conn, error) { return rpc.Dial(socket, os.Environ()) }}
	if _, err := api.Status.Call(ctx, c.server, api.Nothing{}); err != nil {
		return nil, err
	}
	return c, nil
}

// Start opens a pane. On this machine its folder and environment default to the caller's.
func (c *Client) Start(ctx context.Context, spec Spec) (Pane, error) {
	if spec.Host == "" {
		folder, err := filepath.Abs(spec.Cwd)
		if err != nil {
			return Pane{}, err
		}
		spec.Cwd = folder
	}
	opened, err := api.Open.Call(ctx, c.server, spec)
	return opened.Pane, err
}

// Panes describes every pane.
func (c *Client) Panes(ctx context.Context) ([]Pane, error) {
	return api.List.Call(ctx, c.server, api.Nothing{})
}

// Send queues a prompt for a pane, given by its id or name, and returns the turn's id.
func (c *Client) Send(ctx context.Context, pane, text string) (string, error) {
	turn, err := api.Send.Call(ctx, c.server, api.SendParams{Pane: pane, Text: text, Key: rand.Text()})
	return turn.ID, err
}

// Result waits until a turn ends or cannot go on by itself. If its State is not
// "done", its Question, Error or HeldBy says why. An empty turn means the latest.
func (c *Client) Result(ctx context.Context, pane, turn string) (Turn, error) {
	return api.Result.Call(ctx, c.server, api.ResultParams{Pane: pane, Turn: turn, Wait: true})
}

// Wait returns when the pane is in one of the states, or has exited.
// With no states, it returns when the agent has stopped.
func (c *Client) Wait(ctx context.Context, pane string, states ...State) (Waited, error) {
	return api.Wait.Call(ctx, c.server, api.WaitParams{Pane: pane, For: states})
}

// Answer answers a question, and returns once it has closed. If the answer
// names a question that is gone, no key is sent and the code is "no_question".
func (c *Client) Answer(ctx context.Context, answer Answer) error {
	_, err := api.Answer.Call(ctx, c.server, answer)
	return err
}

// Interrupt stops the pane's running turn.
func (c *Client) Interrupt(ctx context.Context, pane string) error {
	_, err := api.Interrupt.Call(ctx, c.server, api.PaneRef{Pane: pane})
	return err
}

// ClosePane ends a pane and its processes.
func (c *Client) ClosePane(ctx context.Context, pane string) error {
	_, err := api.Close.Call(ctx, c.server, api.CloseParams{Pane: pane})
	return err
}

// Subscribe passes handle a "snapshot" event of all panes, then every later event
// once and in order, until ctx ends or handle fails. handle may make other calls.
func (c *Client) Subscribe(ctx context.Context, handle func(Event) error) error {
	return c.server.Events(ctx, api.EventsParams{Snapshot: true, Follow: true}, handle)
}
