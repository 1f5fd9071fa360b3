// Package notify calls a person to a pane that nobody is looking at.
//
// Watch (notify.go) turns the event log into alerts, one for each event. Every
// attached terminal sounds them in its own way (terminal.go), and the server
// runs the desktop's notifier and the config's command (serve.go).
package notify

import (
	"context"
	"log/slog"

	"github.com/hailmux/hailmux/internal/api"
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
)

// Watch calls alert for each event from now on that wants a person, unless
// looking says that one sees the pane. It returns when ctx ends.
func Watch(ctx context.Context, server api.Caller, looking func(pane string) bool, alert func(Alert)) {
	err := api.Events.Each(ctx, server, api.EventsParams{Snapshot: true, Follow: true}, func(event api.Event) error {
		if !needsPerson(event) || looking(string(event.Pane)) {
			return nil
		}
		// A pane that has closed since needs nobody.
		if pane, err := api.Get.Call(ctx, server, api.PaneRef{Pane: string(event.Pane)}); err == nil {
			alert(describe(event, pane))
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
	return event.Type == api.EventQuestionOpened && event.Question != nil
}

func describe(event api.Event, pane api.Pane) Alert {
	if event.Question != nil {
		event.State = api.StateQuestion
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
	case q != nil && q.Kind == api.KindPermission && q.Tool != "":
		return "asks", string(q.Tool) + ": " + q.Text
	case q != nil:
		return "asks", q.Text
	case event.State == api.StateError && pane.Error != nil:
		return "failed", pane.Error.Text
	case event.State == api.StateError:
		return "failed", ""
	}
	return "is done", string(pane.LastMessage)
}
