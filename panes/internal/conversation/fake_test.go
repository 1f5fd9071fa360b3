package conversation

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/agent/claude"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
)

const (
	yes    = "Yes"
	always = "Yes, and don't ask again"
	no     = "No"
	// withdrawn is what a dialog picked if the agent took it back.
	withdrawn = "nothing"
)

// fake is an agent with Claude Code's looks and hazards, on a real emulator and
// a test's clock: Enter takes a dialog's option, a paste joins a draft, an
// interrupt puts the prompt back, and the screen lags behind the hooks.
// A prompt's words steer it: "ask" raises a dialog, "slow" takes a minute, "fail" fails.
type fake struct {
	t      *testing.T
	term   *engine.Terminal
	random *rand.Rand
	keys   chan string
	acts   chan func()

	mu      sync.Mutex // guards conv, stored and events
	conv    *Conversation
	stored  json.RawMessage
	events  []string
	spool   [][]byte
	crashed bool

	// Owned by the fake's goroutine; tests reach them through do.
	draft, stash, prompt string
	putBack              string // an interrupted prompt that a sluggish agent restores only with the next input
	sluggish             bool
	lag                  time.Duration // of the screen; if 0, a random one
	script               []string
	dialog               *fakeDialog
	turn, asked, swallow int
	ran                  []string
	dialogs              []*fakeDialog
}

type fakeDialog struct {
	command string
	options []string
	at      int
	keys    []string
	picked  string
}

// withFake runs test in a bubble, where waiting takes no time.
func withFake(t *testing.T, seed uint64, test func(*testing.T, *fake)) {
	synctest.Test(t, func(t *testing.T) {
		f := &fake{t: t, term: engine.New(80, 24, 0), random: rand.New(rand.NewPCG(seed, 0)), keys: make(chan string, 1024), acts: make(chan func())}
		f.term.Connect(f, nil)
		go f.run(t.Context())
		f.serve(nil)
		t.Cleanup(func() { f.c().Close() })
		f.do(func() {
			fmt.Fprint(f.term, "\x1b[?2004h")
			f.report("idle")
			f.hook("SessionStart", "source", "startup")
		})
		time.Sleep(time.Second)
		test(t, f)
	})
}

// serve plays the server, adopting the agent if there is saved state.
func (f *fake) serve(stored json.RawMessage) {
	var c *Conversation
	c = New(Config{
		Pane: "p1", Saved: stored, Settings: func() *config.Config { return config.Default(nil) }, Changed: func() {},
		Emit: func(e api.Event) {
			f.locked(func() {
				f.events = append(f.events, strings.TrimSpace(fmt.Sprint(e.Type, " ", e.Turn, " ", e.Outcome)))
			})
		},
		Persist: func() error {
			f.locked(func() { f.stored = c.Save() })
			return nil
		},
	})
	c.Begin(Process{Adapter: claude.New(), Terminal: f.term, Adopted: stored != nil})
	f.locked(func() { f.conv = c })
}

// crash loses all that was not persisted.
func (f *fake) crash() {
	var stored json.RawMessage
	f.do(func() { f.crashed = true })
	f.c().Close()
	f.locked(func() { stored = f.stored })
	f.serve(stored)
	f.do(func() {
		for _, payload := range f.spool {
			_ = f.c().Hook(payload, time.Now())
		}
		f.spool, f.crashed = nil, false
	})
}

func (f *fake) locked(fn func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	fn()
}

func (f *fake) c() (c *Conversation) {
	f.locked(func() { c = f.conv })
	return c
}

func (f *fake) Write(key []byte) (int, error) {
	f.keys <- string(key)
	return len(key), nil
}

func (f *fake) do(act func()) {
	done := make(chan struct{})
	f.acts <- func() { act(); close(done) }
	<-done
}

func (f *fake) run(ctx context.Context) {
	var repaint <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-repaint:
			f.paint()
			repaint = nil
			continue
		case key := <-f.keys:
			f.press(key)
		case act := <-f.acts:
			act()
		}
		if repaint == nil {
			repaint = time.After(cmp.Or(f.lag, f.within(60*time.Millisecond)))
		}
	}
}

func (f *fake) within(d time.Duration) time.Duration { return time.Duration(f.random.Int64N(int64(d))) }

func (f *fake) report(state string) {
	fmt.Fprintf(f.term, "\x1b]7501;state=%s:app=claude-code\a", state)
}

func (f *fake) hook(event string, fields ...any) {
	payload := map[string]any{"hook_event_name": event, "session_id": "s1", "prompt_id": fmt.Sprint("prompt-", len(f.ran))}
	for pair := range slices.Chunk(fields, 2) {
		payload[pair[0].(string)] = pair[1]
	}
	data, _ := json.Marshal(payload)
	if f.crashed {
		f.spool = append(f.spool, data)
		return
	}
	c := f.c()
	if err := errors.Join(c.Hook(data, time.Now()), c.cfg.Persist()); err != nil {
		f.t.Error(err)
	}
}

func (f *fake) paint() {
	rule := strings.Repeat("─", 80)
	box := []string{rule, "❯ " + strings.ReplaceAll(f.draft, "\n", "\r\n  "), rule, "  ? for shortcuts"}
	rows := []string{"● " + fmt.Sprint("word", f.turn, f.asked), ""}
	switch d := f.dialog; {
	case d != nil:
		rows = append(rows, rule, " Bash command", "", " "+d.command, "", " Do you want to proceed?")
		for i, option := range d.options {
			pointer := " "
			if i == d.at && f.draft == "" {
				pointer = "❯"
			}
			rows = append(rows, fmt.Sprintf(" %s %d. %s", pointer, i+1, option))
		}
		if box = append([]string{"", "  Send or clear your message to answer · ctrl+s to stash"}, box...); f.draft == "" {
			box = []string{"", " esc to cancel"}
		}
	case f.prompt != "":
		rows, box[3] = append(rows, "✻ Working…", ""), "  esc to interrupt"
	}
	fmt.Fprint(f.term, "\x1b[H\x1b[2J"+strings.Join(append(rows, box...), "\r\n"))
}

func (f *fake) press(key string) {
	if d := f.dialog; d != nil && f.draft == "" {
		d.keys = append(d.keys, key)
		switch key {
		case "\x1b[A":
			d.at = max(d.at-1, 0)
		case "\x1b[B":
			d.at = min(d.at+1, len(d.options)-1)
		case "\r":
			if f.swallow > 0 {
				f.swallow--
				return
			}
			f.pick(d.options[d.at])
		case "\x1b":
			f.pick(no)
		}
		return
	}
	switch {
	case key == "\x03" && f.draft == "":
		f.t.Error("Ctrl+C reached an empty box")
	case key == "\x03":
		f.draft = ""
	case key == "\x13":
		f.draft, f.stash = f.stash, f.draft
	case key == "\x1b" && f.dialog != nil:
		f.pick(no)
	case key == "\x1b" && f.prompt != "":
		f.putBack = f.prompt
		if !f.sluggish {
			f.draft, f.putBack = cmp.Or(f.draft, f.prompt), ""
		}
		f.end("idle", "Interrupt", "source", "user", "reason", "stop")
	case key == "\r" && f.swallow > 0:
		f.swallow--
	case key == "\r" && f.draft != "" && f.prompt == "":
		f.prompt, f.draft = strings.TrimSpace(f.draft), ""
		f.ran, f.script = append(f.ran, f.prompt), strings.Fields(f.prompt)
		f.hook("UserPromptSubmit", "prompt", f.prompt)
		f.report("working")
		f.later(f.within(time.Second))
	case key == "\r":
		f.t.Errorf("a stray Enter reached the box, which holds %q", f.draft)
	default:
		f.draft, f.putBack = f.draft+f.putBack, ""
		f.draft += strings.TrimSuffix(strings.TrimPrefix(key, "\x1b[200~"), "\x1b[201~")
	}
}

// later plays the turn's next word, unless the turn has ended by then.
func (f *fake) later(d time.Duration) {
	turn := f.turn
	time.AfterFunc(d, func() {
		select {
		case f.acts <- func() {
			if f.turn == turn {
				f.play()
			}
		}:
		case <-f.t.Context().Done():
		}
	})
}

func (f *fake) play() {
	for len(f.script) > 0 {
		word := f.script[0]
		f.script = f.script[1:]
		switch word {
		case "ask":
			f.ask()
			return
		case "slow":
			f.later(time.Minute)
			return
		case "fail":
			f.end("error", "StopFailure", "error", "server_error")
			return
		}
	}
	f.end("done", "Stop", "last_assistant_message", "did "+f.prompt)
}

func (f *fake) ask() {
	f.asked++
	d := &fakeDialog{command: fmt.Sprintf("make-%d-target", f.asked), options: []string{yes, always, no}}
	f.random.Shuffle(3, func(i, j int) { d.options[i], d.options[j] = d.options[j], d.options[i] })
	f.dialog, f.dialogs = d, append(f.dialogs, d)
	f.toolHook("PreToolUse", d)
	f.toolHook("PermissionRequest", d)
	f.report("blocked:kind=permission")
}

func (f *fake) toolHook(event string, d *fakeDialog) {
	f.hook(event, "tool_name", "Bash", "tool_use_id", d.command, "tool_input", map[string]string{"command": d.command})
}

func (f *fake) pick(option string) {
	d := f.dialog
	d.picked, f.dialog = option, nil
	if option == no {
		f.end("idle", "Interrupt", "source", "user", "reason", "permission_denied")
		return
	}
	f.report("working")
	f.toolHook("PostToolUse", d)
	f.later(f.within(100 * time.Millisecond)) // often before the next repaint
}

// replace withdraws the dialog and raises another at once.
func (f *fake) replace() {
	f.dialog.picked = withdrawn
	f.toolHook("PostToolUse", f.dialog)
	f.ask()
}

func (f *fake) end(state, event string, fields ...any) {
	f.prompt, f.turn = "", f.turn+1
	f.hook(event, fields...)
	f.report(state)
}

// The rest plays the people and scripts.

func (f *fake) ctx() context.Context {
	ctx, cancel := context.WithTimeout(f.t.Context(), 5*time.Minute)
	f.t.Cleanup(cancel)
	return ctx
}

func (f *fake) send(text string) string {
	f.t.Helper()
	turn, err := f.c().Send(f.ctx(), api.SendParams{Text: text})
	if err != nil {
		f.t.Fatal(err)
	}
	return turn.ID
}

func (f *fake) result(id string) api.Turn {
	f.t.Helper()
	turn, err := f.c().result(f.ctx(), api.ResultParams{Turn: id, Wait: true})
	if err != nil {
		f.t.Fatalf("turn %s: %v\n%s", id, err, f.term.Text(engine.TextOptions{}))
	}
	return turn
}

func (f *fake) wait(states ...api.State) api.Waited {
	f.t.Helper()
	waited, err := f.c().wait(f.ctx(), api.WaitParams{For: states})
	if err != nil {
		f.t.Fatalf("waiting for %v: %v at %+v", states, err, waited)
	}
	return waited
}

// types reports whether a person's input was let through.
func (f *fake) types(in engine.Input) bool {
	return f.c().Admit() == nil && f.term.Input(in) == nil
}

func (f *fake) wantRan(want ...string) {
	f.t.Helper()
	time.Sleep(30 * time.Second)
	f.do(func() {
		if !slices.Equal(f.ran, want) {
			f.t.Errorf("the agent ran %q, want %q", f.ran, want)
		}
	})
}
