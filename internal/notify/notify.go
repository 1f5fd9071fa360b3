// Package notify calls a person to a pane that nobody is looking at.
//
// Watch (notify.go) turns the event log into alerts, one for each event and
// few for a usage limit (limit.go). Every attached terminal sounds them in its own way
// (terminal.go), and the server (serve.go) runs the desktop's notifier
// (desktop.go) and the config's command.
package notify

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/inbox"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// An Alert says that a pane asks, has finished or has failed. It is the event
// as `hailmux events` prints it, with the pane's state and a few words added.
type Alert struct {
	api.Event
	Name  string         `json:"name"`
	Agent api.NullString `json:"agent"`
	Cwd   string         `json:"cwd"`
	Title string         `json:"title"` // one safe line, such as "fix-login asks"
	Body  string         `json:"body"`  // one safe line: the question, answer or error
}

const (
	titleWidth = 80
	bodyWidth  = 200

	// unansweredFor is how long a question waits for a person who only seems to be looking.
	unansweredFor = 10 * time.Second
)

// Audience says where the person is.
type Audience interface {
	// Looking reports whether a pane has the focus in some terminal.
	Looking(pane string) bool
	// TerminalEnv returns the environment of the terminal last used, or nil if none is attached.
	TerminalEnv() []string
}

// Watch calls alert, from any goroutine, for each event from now on that wants
// a person who does not see the pane. It returns when ctx ends.
func Watch(ctx context.Context, server api.Caller, audience Audience, alert func(Alert)) {
	var told toldLimits
	raise := func(event api.Event, stillWanted func(api.Pane) bool) {
		pane, err := api.Get.Call(ctx, server, api.PaneRef{Pane: string(event.Pane)})
		if err != nil || ctx.Err() != nil || !stillWanted(pane) { // A pane that has closed since needs nobody.
			return
		}
		if isAboutLimit(event, pane) {
			if isNew := told.add(pane); !isNew {
				return
			}
		}
		alert(describe(event, pane))
	}
	err := api.Events.Each(ctx, server, api.EventsParams{Snapshot: true, Follow: true}, func(event api.Event) error {
		switch {
		case event.Type == api.EventReminder && !audience.Looking(string(event.Pane)):
			raise(event, func(pane api.Pane) bool { return itemOf(event, pane) != nil })
		case !needsPerson(event):
		case !audience.Looking(string(event.Pane)):
			raise(event, func(api.Pane) bool { return true })
		case event.Question != nil && !identify(audience.TerminalEnv()).reportsFocus:
			// This terminal would not say that the person has turned to another window.
			isOpen := func(pane api.Pane) bool { return pane.Question != nil && pane.Question.ID == event.Question.ID }
			time.AfterFunc(unansweredFor, func() { raise(event, isOpen) })
		}
		return nil
	})
	if ctx.Err() == nil {
		slog.Warn("notifications have stopped", "error", err)
	}
}

// needsPerson takes questions by their own event rather than by the state, since one
// question can follow another with no change of state between them.
func needsPerson(event api.Event) bool {
	if event.Type == api.EventState {
		return event.State == api.StateDone || event.State == api.StateError
	}
	if event.Type == api.EventCheckFailed || event.Type == api.EventAttention {
		return true
	}
	return event.Type == api.EventQuestionOpened && event.Question != nil
}

// itemOf returns the item of the inbox that a reminder is about, or nil.
func itemOf(event api.Event, pane api.Pane) *api.Item {
	if i := slices.IndexFunc(pane.Inbox, func(item api.Item) bool { return item.ID == event.Item }); i >= 0 {
		return &pane.Inbox[i]
	}
	return nil
}

func describe(event api.Event, pane api.Pane) Alert {
	switch {
	case event.Question != nil:
		event.State = api.StateQuestion
	case event.Type != api.EventState: // Only that type says a state of its own.
		event.State = pane.State
	}
	verb, body := wording(event, pane)
	return Alert{
		Event: event,
		Name:  pane.Name,
		Agent: pane.Agent,
		Cwd:   pane.Cwd,
		Title: plain.Fit(pane.Name, titleWidth) + " " + verb,
		Body:  plain.Fit(body, bodyWidth),
	}
}

// wording says what the pane did, and gives its question, error or answer.
func wording(event api.Event, pane api.Pane) (verb, body string) {
	q := event.Question
	switch {
	case event.Type == api.EventAttention:
		return programsWording(pane)
	case event.Type == api.EventReminder:
		return "waits for you", itemOf(event, pane).Text
	case isAboutLimit(event, pane):
		return "has stopped", inbox.DescribeLimit(&pane, time.Now())
	case q != nil && q.Kind == api.KindPermission && q.Tool != "":
		return "asks", string(q.Tool) + ": " + q.Text
	case q != nil:
		return "asks", q.Text
	case event.Type == api.EventCheckFailed:
		return "fails the check", ""
	case pane.Activity != nil && event.State == api.StateError: // The program may have exited since.
		return "failed", string(pane.Activity.Attention)
	case pane.Activity != nil:
		return "is done", string(pane.Activity.Attention)
	case event.State == api.StateError && pane.Error != nil:
		return "failed", pane.Error.Text
	case event.State == api.StateError:
		return "failed", ""
	case pane.Work.Unfinished() != "":
		return "stopped", pane.Work.Unfinished()
	}
	return "is done", string(pane.LastMessage)
}

// programsWording is for what a pane's program has said, or what has become of it.
func programsWording(pane api.Pane) (verb, body string) {
	a := pane.Activity
	switch {
	case pane.Notification != "" || a == nil:
		return "calls", string(pane.Notification)
	case a.Failed:
		return "failed", string(a.Attention)
	case pane.State == api.StateQuestion:
		return "asks", string(a.Attention)
	case pane.State == api.StateError:
		return "failed", string(a.Attention)
	case pane.State == api.StateDone:
		return "is done", string(a.Attention)
	}
	return "calls", string(a.Attention)
}
