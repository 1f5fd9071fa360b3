package sim

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
	"github.com/hailmux/hailmux/internal/text/plain"
)

const maxTopicWidth = 48

// process is a simulated agent that runs on a terminal.
type process struct {
	session
	input
	screen
	look     dialect.Look
	label    string
	playbook Playbook

	alwaysAllowed map[script.Verb]bool
	account       script.Account
	turnBegan     time.Time // zero between turns
}

func newProcess(s session, label string, playbook Playbook) *process {
	return &process{session: s, look: s.table.Look, label: label, playbook: playbook, alwaysAllowed: map[script.Verb]bool{}}
}

// These errors are the ways in which a turn is cut short.
type (
	interruption struct{ call *dialect.Call } // with a call if its dialog was open
	failure      int                          // an HTTP status
	usageLimit   struct{ until time.Time }
	exit         int // the process's exit code
)

func (interruption) Error() string { return "interrupted" }
func (failure) Error() string      { return "failed" }
func (usageLimit) Error() string   { return "limited" }
func (exit) Error() string         { return "exited" }

func (p *process) working() bool { return !p.turnBegan.IsZero() }

// run holds the conversation until it is ended, and returns the exit code.
func (p *process) run() int {
	p.takeTerminal()
	defer p.releaseTerminal()
	p.Reports = !Has(Old)
	if p.Reports && p.look.Probes {
		p.Reports = p.probeForReports()
	}
	if Has(Untrusting) {
		if err := p.askForTrust(); err != nil {
			return 1
		}
	}
	p.draw()
	p.emit(dialect.Event{Kind: dialect.Ready})
	if p.Prompt != "" {
		p.queue = append(p.queue, submission{text: p.Prompt})
	}

	var err error
	for err == nil && p.Err == nil {
		err = p.serveNext()
	}
	code, _ := errors.AsType[exit](err)
	reason := dialect.Quit
	if code != 0 {
		reason = dialect.Signalled
	}
	p.emit(dialect.Event{Kind: dialect.Closing, Reason: reason})
	return int(code)
}

func (p *process) askForTrust() error {
	p.emit(dialect.Event{Kind: dialect.TrustAsked})
	p.openDialog(p.table.Dialogs.Trust(p.Cwd))
	if _, err := p.awaitChoice(); err != nil {
		return err
	}
	p.emit(dialect.Event{Kind: dialect.TrustGiven})
	return nil
}

// serveNext acts on the oldest submission or, with none, waits for input.
func (p *process) serveNext() error {
	if len(p.queue) == 0 {
		_, err := p.handleOne(nil)
		return err
	}
	next := p.queue[0]
	p.queue = p.queue[1:]
	switch next.text {
	case "/exit", "/quit":
		return exit(0)
	case "/clear", "/new":
		return p.beginNewSession()
	case "/model": // It has no list of models to open, and must not take that for a prompt.
		return nil
	}
	return p.turn(next)
}

func (p *process) beginNewSession() error {
	p.emit(dialect.Event{Kind: dialect.Closing, Reason: dialect.Cleared})
	p.ID = ""
	p.Resume = ""
	p.Source = "clear"
	p.Topic = ""
	p.Lines = nil
	if err := p.open(); err != nil {
		return err
	}
	p.emit(dialect.Event{Kind: dialect.Ready})
	return nil
}

// turn answers one prompt. It returns an error only if the process must exit.
func (p *process) turn(prompt submission) error {
	text := strings.TrimSpace(prompt.text)
	topic, steps := p.playbook(text)
	p.Topic = cmp.Or(p.Topic, plain.Fit(topic, maxTopicWidth))
	p.Turn = uuid.NewString()
	p.turnBegan = time.Now()
	p.show(dialect.Line{Kind: dialect.Prompted, Text: text})
	p.emit(dialect.Event{Kind: dialect.Prompted, Text: text, WasQueued: prompt.queued})

	err := p.runSteps(text, steps)
	p.turnBegan = time.Time{}

	end := dialect.Event{Kind: dialect.Finished, Text: p.lastLine().Text, MoreQueued: len(p.queue) > 0}
	if cut, ok := errors.AsType[interruption](err); ok {
		p.showInterruption()
		end = dialect.Event{Kind: dialect.Interrupted, Call: cut.call}
	} else if status, ok := errors.AsType[failure](err); ok {
		p.show(dialect.Line{Kind: dialect.Failed, Text: p.look.Failure(int(status))})
		end = dialect.Event{Kind: dialect.Failed, Status: int(status)}
	} else if limit, ok := errors.AsType[usageLimit](err); ok {
		p.show(dialect.Line{Kind: dialect.Failed, Text: p.look.Limit(limit.until)})
		end = dialect.Event{Kind: dialect.Limited, Until: limit.until}
	} else if err != nil {
		return err
	}
	p.draw()
	p.emit(end)
	return nil
}

func (p *process) showInterruption() {
	unanswered := p.lastLine().Kind == dialect.Prompted
	if unanswered && p.look.Refills {
		p.draft = p.lastLine().Text
		p.Lines = p.Lines[:len(p.Lines)-1]
		return
	}
	p.show(dialect.Line{Kind: dialect.Interrupted, Text: p.look.Interrupted})
}

func (p *process) runSteps(prompt string, steps []script.Step) error {
	for len(steps) > 0 && steps[0].Verb == script.Wait {
		if err := p.runStep(steps[0]); err != nil {
			return err
		}
		steps = steps[1:]
	}
	if until, isLimited := p.account.Meet(prompt, steps, time.Now()); isLimited {
		return usageLimit{until}
	}
	for _, step := range steps {
		if err := p.runStep(step); err != nil {
			return err
		}
	}
	return nil
}

func (p *process) runStep(step script.Step) error {
	switch step.Verb {
	case script.Wait:
		return p.sleep(step.Duration())
	case script.Fail:
		return failure(step.Status())
	case script.Run, script.Write, script.Ask:
		return p.callTool(step)
	case script.Background, script.Subagent, script.Workflow, script.Cron:
		return p.say(script.Step{Verb: script.Say, Arg: fmt.Sprintf("A simulated agent cannot [%s].", step.Verb)})
	}
	return p.say(step)
}

// say streams the words of a step, if it has any.
func (p *process) say(step script.Step) error {
	pieces, pause := step.Speech(p.firstPrompt())
	if len(pieces) == 0 {
		return nil
	}
	p.show(dialect.Line{Kind: dialect.Said, Text: pieces[0]})
	for _, piece := range pieces[1:] {
		if err := p.sleep(pause); err != nil {
			return err
		}
		p.lastLine().Text += piece
	}
	p.emit(dialect.Event{Kind: dialect.Said, Text: p.lastLine().Text})
	return nil
}

func (p *process) firstPrompt() string {
	for _, line := range p.Lines {
		if line.Kind == dialect.Prompted {
			return line.Text
		}
	}
	return ""
}

func (p *process) show(line dialect.Line) {
	p.Lines = append(p.Lines, line)
	p.draw()
}

func (p *process) lastLine() *dialect.Line { return &p.Lines[len(p.Lines)-1] }
