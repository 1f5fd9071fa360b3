package observe

import (
	"encoding/base64"
	"strings"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// Reader turns a terminal's events into one agent's signals.
type Reader struct {
	Agent *agent.Agent
	// signal is the last that was made of the title and the progress.
	signal   agent.Title
	title    agent.Title
	progress agent.Activity
}

// Read returns the signal that an event is, or nil. A title that reads like the
// one before, as each frame of a spinner does, is none.
func (r *Reader) Read(event engine.Event) hookstore.Signal {
	switch event.Kind {
	case engine.EventTitle:
		r.title = r.Agent.ReadTitle(event.Text)
		return r.titleSignal()
	case engine.EventProgress:
		if read := r.Agent.Signals.Progress; read != nil {
			r.progress = read(event.Text)
			return r.titleSignal()
		}
	case engine.EventStatus:
		sequence := parseSequence(event.Text)
		if report, ok := r.Agent.ReadReport(sequence); ok {
			return hookstore.Report(report)
		}
		if report, ok := r.Agent.ReadTaskReport(sequence); ok {
			return hookstore.TaskReport(report)
		}
	}
	return nil
}

// titleSignal lets a progress sequence speak for a title that does not show the activity.
func (r *Reader) titleSignal() hookstore.Signal {
	title := r.title
	if title.Activity == "" && r.progress != "" {
		title.Activity = r.progress
		title.ByProgress = true
		title.Sure = true
	}
	if title == r.signal {
		return nil
	}
	r.signal = title
	return hookstore.Title(title)
}

// Detect returns the one agent that would send this title or status sequence,
// or nil. It is how an agent that fires no hooks is noticed in a shell. One that
// a file defines is only an outline here, and is noticed by its process.
func Detect(event engine.Event, agents agent.Registry) *agent.Agent {
	for _, a := range agents {
		reader := Reader{Agent: a}
		switch signal := reader.Read(event).(type) {
		case hookstore.Title:
			if signal.Own {
				return a
			}
		case hookstore.Report:
			if signal.State != api.StateStarting {
				return a
			}
		}
	}
	return nil
}

// parseSequence reads the body of OSC 7501, such as "state=idle:app=x".
func parseSequence(body string) agent.Sequence {
	var s agent.Sequence
	for field := range strings.SplitSeq(body, ":") {
		key, value, _ := strings.Cut(field, "=")
		switch key {
		case "state":
			s.State = value
		case "app":
			s.App = value
		case "kind":
			s.Kind = value
		case "id":
			s.ID = value
		case "title":
			s.Title = decodeText(value)
		case "msg":
			s.Message = decodeText(value)
		}
	}
	return s
}

func decodeText(value string) string {
	text, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(value, "="))
	return strings.ToValidUTF8(string(text), "")
}
