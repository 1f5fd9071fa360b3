// Package dialect is the vocabulary in which an adapter says how its agent
// looks and what it reports, so that package sim can imitate it.
//
//	dialect.go  the interface, and the beats of a conversation
//	session.go  the session that a dialect acts on: hooks, transcript, terminal
//	look.go     the screen
package dialect

import "github.com/hailmux/hailmux/internal/sim/script"

// Dialect is one agent's manner, for one process.
type Dialect interface {
	// Open begins the session, or finds the one to resume, and sets its
	// Transcript and Past.
	Open() error
	// Play sends the hooks, status sequences and transcript records of a beat,
	// in the agent's own order.
	Play(Beat)
	// Look is how the screen is drawn.
	Look() Look
	// Dialog is the dialog for a call or, with none, the folder-trust dialog.
	Dialog(*Call) Dialog
}

// Moment is a point in a conversation.
type Moment int

// The moments, roughly in order.
const (
	Doubting    Moment = iota // the trust dialog shows
	Trusted                   // it was accepted
	Ready                     // the input box shows, at the start or in a new session
	Queued                    // Text was submitted during a turn
	Prompted                  // a turn begins with Text
	Said                      // the model said Text
	Calling                   // the model wants to make Call
	Asking                    // Call's dialog shows
	Allowed                   // it was answered, and the tool runs
	Returned                  // the tool has given Call.Output
	Finished                  // the turn ended with the answer Text
	Failed                    // the turn failed with Status
	Interrupted               // the turn was cut off; at a dialog, Call is set
	Closing                   // the session ends; Text is why: exit, clear or signal
)

// Beat is a moment with its details.
type Beat struct {
	Moment Moment
	Text   string
	Call   *Call
	Status int
	// Queue is true at Prompted if the prompt was queued, and at Finished if one is.
	Queue bool
}

// Call is one call of a tool: Run, Write or Ask.
type Call struct {
	script.Step
	ID     string
	Path   string // Write's file, absolute
	Output string
}

// Line is one entry of the conversation on the screen.
type Line struct {
	Moment Moment // Prompted, Said, Calling, Failed or Interrupted
	Text   string
	Done   *Call // a call that has returned
}

// Object is a JSON object.
type Object = map[string]any

// CommonTool names a call and its input as several agents do.
func (c *Call) CommonTool() (name string, input Object) {
	switch c.Verb {
	case script.Run:
		return "Bash", Object{"command": c.Arg, "description": "Run the command"}
	case script.Write:
		return "Write", Object{"file_path": c.Path, "content": c.Content}
	}
	question := Question()
	question["multiSelect"] = c.Arg == "multi"
	questions := []Object{question}
	if c.Arg == "form" {
		sizes := []Object{{"label": "S", "description": "Small."}, {"label": "L", "description": "Large."}}
		questions = append(questions, Object{"question": "Which size?", "header": "Size", "options": sizes, "multiSelect": false})
	}
	return "AskUserQuestion", Object{"questions": questions}
}

// Question is the script's question as a tool's input words it.
func Question() Object {
	var options []Object
	for _, colour := range script.Colours() {
		options = append(options, Object{"label": colour, "description": "Pick " + colour + "."})
	}
	return Object{"question": script.Question, "header": script.Header, "options": options}
}
