package activity

import (
	"strings"
	"sync"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/text/plain"
)

const (
	// interruptTime is how long a program may take to end after Ctrl+C.
	interruptTime = 30 * time.Second
	// presenceTime is how long after a key a person counts as still being there.
	presenceTime = 10 * time.Second

	maxWaitingMarks   = 64
	notificationWidth = 200
)

// Listener gathers what a pane's output says, for the loop to take. The output
// never waits for the loop. It is safe for concurrent use.
type Listener struct {
	terminal *engine.Terminal

	mu      sync.Mutex
	secret  string
	isShell bool
	isDeaf  bool // an agent runs, whose output is not searched or kept
	tail    tail
	matcher *matcher // nil without patterns

	serial       int    // of the last mark
	running      string // the line that the last mark began, if it did
	marks        []Mark
	notification string

	typedAt       time.Time
	interruptedAt time.Time
}

// Listen returns a listener to a terminal's output. Its events must be passed to [Listener.Hear].
func Listen(terminal *engine.Terminal) *Listener {
	l := &Listener{terminal: terminal, isDeaf: true}
	terminal.Tap(l.take)
	return l
}

// Begin forgets the process before, and listens to a program.
func (l *Listener) Begin(p Program, patterns Patterns) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.secret = p.Secret
	l.isShell = p.Argv == nil
	l.isDeaf = false
	l.tail = tail{}
	l.matcher = newMatcher(patterns, p.Secret)
	l.serial = 0
	l.running = ""
	l.marks = nil
	l.interruptedAt = time.Time{}
}

// SetAgent says whether an agent has the terminal.
func (l *Listener) SetAgent(hasAgent bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.isDeaf = hasAgent
	if hasAgent {
		l.tail = tail{}
	}
}

func (l *Listener) take(u engine.Update) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.isDeaf || u.Snapshot {
		return
	}
	if l.serial > 0 { // Without marks, nothing would say where to cut it.
		l.tail.write(u.Data)
	} else if l.isShell {
		l.tail.data = append(l.tail.data[:0], u.Data...)
	}
	if l.matcher != nil {
		l.matcher.write(u.Data)
	}
}

// Hear takes an event of the terminal, and reports whether the loop has something to take.
func (l *Listener) Hear(event engine.Event) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch event.Kind {
	case engine.EventMark:
		return l.hearMark(event.Text)
	case engine.EventNotification:
		l.notification = strings.TrimSuffix(strings.TrimPrefix(event.Title+": "+event.Text, ": "), ": ")
	case engine.EventBell:
		if l.notification == "" {
			l.notification = Bell
		}
	default:
		return false
	}
	return true
}

func (l *Listener) hearMark(body string) bool {
	m, ok := readMark(body, l.secret)
	if !ok || m.Serial <= l.serial {
		return false
	}
	before, isWhole := l.tail.cut(body)
	if m.End != nil {
		*m.End = l.ending(m.End.Code, func(c Command) string { return l.output(before, isWhole, c) })
	} else {
		l.interruptedAt = time.Time{}
		// Bash runs the lines of a paste with no prompt between them, and then cannot tell whether its history has grown.
		if m.isGuess || m.line == l.running {
			m.isGuess = !isEchoOf(render(before, l.terminal), m.line)
		}
	}
	l.serial = m.Serial
	l.running = m.line
	l.marks = append(l.marks[max(0, len(l.marks)-maxWaitingMarks):], m)
	return true
}

// Take returns the marks and the notification that have come since it was last called.
func (l *Listener) Take() (marks []Mark, notification string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	marks = l.marks
	notification = plain.Fit(l.notification, notificationWidth)
	l.marks = nil
	l.notification = ""
	return marks, notification
}

// Verdict returns the last word of the command's output.
func (l *Listener) Verdict() Verdict {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.matcher == nil {
		return Verdict{}
	}
	return l.matcher.verdict()
}

// ForgetVerdict is for the end of a command that has no marks.
func (l *Listener) ForgetVerdict() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.matcher != nil {
		l.matcher.forget()
	}
}

// NoteKey says that somebody has pressed a key in the pane.
func (l *Listener) NoteKey(isInterrupt bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.typedAt = time.Now()
	if isInterrupt {
		l.interruptedAt = l.typedAt
	}
}

// Screen returns the text that the pane has shown lately.
func (l *Listener) Screen() string { return lastLines(l.terminal, failureLines) }

// Exit returns how the pane's own process has ended.
func (l *Listener) Exit(code *int) Ending {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.ending(code, l.Output)
}

// ending sets Watched for a recent key. The caller knows whether the pane is in sight.
func (l *Listener) ending(code *int, output func(Command) string) Ending {
	return Ending{
		Code:        code,
		Interrupted: time.Since(l.interruptedAt) < interruptTime,
		Watched:     time.Since(l.typedAt) < presenceTime,
		Output:      output,
	}
}

// Output returns the end of what the running command has printed.
func (l *Listener) Output(c Command) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.isShell {
		return bounded(lastLines(l.terminal, failureLines))
	}
	return l.output(l.tail.data, l.tail.isWhole && l.running != "", c)
}

// output falls back on the screen, in a shell with no marks and for a command that began under another server.
func (l *Listener) output(raw []byte, isWhole bool, c Command) string {
	if isWhole {
		return bounded(render(raw, l.terminal))
	}
	if c.Private { // Nothing says where on the screen its line ends.
		return ""
	}
	return bounded(afterCommand(lastLines(l.terminal, 0), c.Text))
}
