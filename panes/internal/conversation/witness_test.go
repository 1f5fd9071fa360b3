package conversation_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"
)

const sessionID = "session-1"

type object = map[string]any

// witnesses are the screen, the hooks and the transcript.
type witnesses struct {
	painting bool
	painted  string
	reported string
	hookedAt time.Time

	transcript string // its path
	// records is what has reached the transcript. It gets to the file when that is read.
	records []byte
	flushed int
	// noTranscript keeps the records from ever arriving.
	noTranscript bool
}

// frame is one drawing of the screen.
type frame struct {
	bytes string
	// dialog is the request that takes the keys, and folded one that waits above a draft.
	dialog    *request
	folded    *request
	pointer   int
	draft     string
	running   *work
	rewinding bool
	drawnAt   time.Time
}

func (f frame) String() string {
	switch {
	case f.rewinding:
		return "the Rewind menu"
	case f.dialog != nil:
		return fmt.Sprintf("%v, pointing at %v", f.dialog, option(f.pointer+1))
	case f.folded != nil:
		return fmt.Sprintf("%v folded above %q", f.folded, f.draft)
	case f.running != nil:
		return fmt.Sprintf("work above %q", f.draft)
	}
	return fmt.Sprintf("rest above %q", f.draft)
}

// changed has the screen drawn soon. Changes until then share one frame.
func (a *modelAgent) changed() {
	if a.painting {
		return
	}
	a.painting = true
	a.after(a.lags.paint.draw(a.clock), func() {
		a.painting = false
		a.paint()
	})
}

// repaint draws the screen even if the agent has changed nothing.
func (a *modelAgent) repaint() {
	a.stray = ""
	a.painted = ""
	a.changed()
}

func (a *modelAgent) paint() {
	f := frame{bytes: a.drawing(), draft: a.box.String(), running: a.running, rewinding: a.rewinding, drawnAt: a.now}
	if len(a.dialogs) > 0 && a.isFolded() {
		f.folded = a.dialogs[0]
	} else if a.showsDialog() {
		f.dialog = a.dialogs[0]
		f.pointer = f.dialog.pointer
	}
	isNew := f.bytes != a.painted // A frame that looks like the last one is not written.
	a.painted = f.bytes
	a.lags.output.inOrder(a.clock, func() {
		a.server.whenUp(func() { a.show(f, isNew) })
	})
}

func (w *world) show(f frame, isNew bool) {
	w.shown = f
	if f.running != nil && f.running.shownAt.IsZero() {
		f.running.shownAt = w.now
	}
	if isNew {
		w.tell("screen", "%v", f)
		w.server.output(f.bytes)
	}
}

// drawing is the end of the flavour's rows, with the cursor at the caret if there is one.
func (a *modelAgent) drawing() string {
	rows, caretRow := a.flavour.draw(a)
	hidden := max(len(rows)-a.rows, 0)
	text := "\x1b[H\x1b[2J" + strings.Join(rows[hidden:], "\r\n")
	if caretRow < 0 {
		return text + "\x1b[?25l"
	}
	typed := a.box.String()
	lastLine := typed[strings.LastIndex(typed, "\n")+1:]
	return fmt.Sprintf("%s\x1b[%d;%dH\x1b[?25h", text, caretRow-hidden+1, len(lastLine)+3)
}

// boxRows draws the input box's text after its marker.
func (a *modelAgent) boxRows(marker, placeholder string) []string {
	text := a.box.String()
	switch {
	case a.stray != "":
		text += a.stray
	case text == "" && a.suggestion != "":
		text = a.suggestion
	case text == "":
		text = placeholder
	}
	return strings.Split(marker+" "+strings.ReplaceAll(text, "\n", "\n  "), "\n")
}

// menuRows draws the options of the open dialog.
func (a *modelAgent) menuRows(indent, pointer string, labels ...string) (rows []string) {
	for i, label := range labels {
		mark := " "
		if i == a.dialogs[0].pointer && !a.isFolded() {
			mark = pointer
		}
		rows = append(rows, fmt.Sprintf("%s%s %d. %s", indent, mark, i+1, label))
	}
	return rows
}

// emit writes to the terminal at once, ahead of any frame that is still to be drawn.
func (a *modelAgent) emit(bytes string) {
	a.lags.output.inOrder(a.clock, func() {
		a.server.whenUp(func() { a.server.output(bytes) })
	})
}

// emitReport writes a status sequence and a title, unless they are those that stand.
func (a *modelAgent) emitReport(fields, title string) {
	if fields == a.reported {
		return
	}
	a.reported = fields
	a.lags.output.inOrder(a.clock, func() {
		a.server.whenUp(func() {
			a.tell("report", "%s", fields)
			a.server.output("\x1b]7501;state=" + fields + "\a\x1b]0;" + title + "\a")
		})
	})
}

// firedHook is a hook on its way to the server.
type firedHook struct {
	name    string
	payload []byte
	at      time.Time
	// request is what it asks about, if the agent would take a decision from it.
	request *request
}

func (a *modelAgent) fire(name string, fields object, about *request) {
	if a.noHooks {
		return
	}
	fields["hook_event_name"] = name
	fields["session_id"] = sessionID
	fields["transcript_path"] = a.transcript
	// Each hook is a process of its own, so no two have the same time.
	a.hookedAt = a.hookedAt.Add(time.Microsecond)
	if a.now.After(a.hookedAt) {
		a.hookedAt = a.now
	}
	hook := firedHook{name: name, payload: encode(fields), at: a.hookedAt, request: about}
	a.after(a.lags.hooks.draw(a.clock), func() {
		a.server.whenUp(func() { a.server.hook(hook) })
	})
}

// decide takes what a waiting hook has printed. The first answer to a request wins.
func (a *modelAgent) decide(r *request, output string) {
	r.decided = true
	key := keystroke{by: byHailmux, at: a.now}
	a.tell("hailmux", "has the hook of %v print %s", r, output)
	a.after(a.lags.input.draw(a.clock), func() {
		if r.picked != unanswered || a.dialogs[0] != r {
			return
		}
		if strings.Contains(output, `"allow"`) {
			a.pick(allowOnce, key)
		} else {
			a.pick(deny, key)
		}
	})
}

func (a *modelAgent) record(fields object) {
	fields["timestamp"] = a.now.Format("2006-01-02T15:04:05.000Z")
	line := append(encode(fields), '\n')
	a.lags.transcript.inOrder(a.clock, func() {
		if !a.noTranscript {
			a.records = append(a.records, line...)
		}
	})
}

// flushTranscript brings the file up to date.
func (a *modelAgent) flushTranscript() {
	if a.flushed == len(a.records) {
		return
	}
	file, err := os.OpenFile(a.transcript, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	must(err)
	defer file.Close()
	_, err = file.Write(a.records[a.flushed:])
	must(err)
	a.flushed = len(a.records)
}

func encode(value any) []byte {
	data, err := json.Marshal(value)
	must(err)
	return data
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
