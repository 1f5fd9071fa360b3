package sim

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"

	"github.com/hailmux/hailmux/internal/sim/dialect"
)

const (
	probeTimeout = 2 * time.Second
	frameTime    = 250 * time.Millisecond
	commonModes  = "\x1b[?1049h\x1b[?2004h\x1b[?1004h\x1b[?25l"
	restoreModes = "\x1b[<u\x1b[>4m\x1b[?1004l\x1b[?2004l\x1b[?25h\x1b[?1049l"
)

// keyboard is what has been typed and not yet acted on.
type keyboard struct {
	events   chan uv.Event
	signals  chan os.Signal
	draft    string
	queue    []submission
	dialog   *openDialog
	quitting bool // the last key was Ctrl+C or Ctrl+D on an empty box
}

type submission struct {
	text   string
	queued bool // it was submitted during a turn
}

type openDialog struct {
	dialect.Dialog
	at     int
	typed  string
	picked bool
}

// listen takes over the terminal until the returned function is called.
func (a *actor) listen() (release func()) {
	a.events, a.signals = make(chan uv.Event, 64), make(chan os.Signal, 4)
	signal.Notify(a.signals, syscall.SIGWINCH, syscall.SIGHUP, syscall.SIGTERM, syscall.SIGINT)
	go func() {
		_ = uv.NewTerminalReader(os.Stdin, os.Getenv("TERM")).StreamEvents(context.Background(), a.events)
		a.signals <- syscall.SIGHUP // the terminal is gone
	}()
	fmt.Fprint(a.Terminal, commonModes, a.look.Modes)
	return func() { fmt.Fprint(a.Terminal, restoreModes) }
}

// probe reports whether the terminal takes status sequences: it must say so
// before it answers a query that every terminal answers.
func (a *actor) probe() (takes bool) {
	fmt.Fprint(a.Terminal, "\x1b]7501;?\a\x1b[c")
	for timeout := time.After(probeTimeout); ; {
		select {
		case event := <-a.events:
			switch event := event.(type) {
			case uv.UnknownOscEvent:
				takes = takes || strings.Contains(string(event), "7501;?")
			case uv.PrimaryDeviceAttributesEvent:
				return takes
			}
		case <-timeout:
			return false
		}
	}
}

func (a *actor) sleep(d time.Duration) error { return a.await(time.After(d)) }

func (a *actor) await(done <-chan time.Time) (err error) {
	for over := false; !over && err == nil; {
		over, err = a.attend(done)
	}
	return err
}

// attend draws the screen and handles one thing that happens, unless done comes first.
func (a *actor) attend(done <-chan time.Time) (over bool, err error) {
	a.draw()
	var frame <-chan time.Time
	if !a.began.IsZero() && a.dialog == nil {
		frame = time.After(frameTime)
	}
	select {
	case <-done:
		return true, nil
	case <-frame:
	case received := <-a.signals:
		if received != syscall.SIGWINCH {
			return false, exit(128 + received.(syscall.Signal))
		}
		a.rows = nil
	case event := <-a.events:
		switch event := event.(type) {
		case uv.PasteEvent:
			a.insert(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(event.Content))
		case uv.KeyPressEvent:
			if a.dialog != nil {
				return false, a.pressInDialog(event)
			}
			return false, a.press(event)
		}
	}
	return false, nil
}

// insert adds text where typing goes. A dialog drops it unless it takes a typed answer.
func (a *actor) insert(text string) {
	if d := a.dialog; d == nil {
		a.draft += text
	} else if d.Options[d.at].Typed {
		d.typed += text
	}
}

func (a *actor) press(key uv.KeyPressEvent) error {
	working, again := !a.began.IsZero(), a.quitting
	a.quitting = false
	switch {
	case key.MatchString("ctrl+c", "ctrl+u") && a.draft != "":
		a.draft = ""
	case key.MatchString("esc", "ctrl+c") && working:
		return interruption{}
	case key.MatchString("ctrl+c", "ctrl+d"):
		if a.quitting = true; again {
			return exit(0)
		}
	case key.MatchString("shift+enter", "alt+enter", "ctrl+j"):
		a.draft += "\n"
	case key.MatchString("enter") && strings.TrimSpace(a.draft) != "":
		// A leading space is kept: it makes a command plain text.
		a.queue = append(a.queue, submission{strings.TrimRight(a.draft, " \n"), working})
		if working {
			a.manner.Play(dialect.Beat{Moment: dialect.Queued, Text: strings.TrimSpace(a.draft)})
		}
		a.draft = ""
	case key.MatchString("backspace"):
		a.draft = withoutLast(a.draft)
	default:
		a.insert(key.Text)
	}
	return nil
}

func (a *actor) pressInDialog(key uv.KeyPressEvent) error {
	d := a.dialog
	named := slices.IndexFunc(d.Options, func(o dialect.Option) bool { return o.Key != "" && o.Key == key.Text })
	if n, _ := strconv.Atoi(key.Text); n >= 1 && n <= len(d.Options) && !d.Bare {
		named = n - 1
	}
	switch {
	case key.MatchString("esc", "ctrl+c"):
		return interruption{}
	case key.MatchString("up"):
		d.at = max(d.at-1, 0)
	case key.MatchString("down"):
		d.at = min(d.at+1, len(d.Options)-1)
	case key.MatchString("enter"):
		d.picked = true
	case key.MatchString("backspace"):
		d.typed = withoutLast(d.typed)
	case d.Options[d.at].Typed:
		a.insert(key.Text)
	case named >= 0:
		d.at, d.picked = named, !d.Options[named].Typed
	}
	return nil
}

// choose shows a call's dialog, or the trust dialog, until it is answered. A denial is an interruption.
func (a *actor) choose(call *dialect.Call) (dialect.Option, error) {
	d := &openDialog{Dialog: a.manner.Dialog(call)}
	a.dialog = d
	defer func() { a.dialog = nil; a.draw() }()
	if a.draw(); call != nil {
		a.manner.Play(dialect.Beat{Moment: dialect.Asking, Call: call})
	}
	var err error
	for !d.picked && err == nil {
		_, err = a.attend(nil)
	}
	option := d.Options[d.at]
	if option.Typed {
		option.Answer = d.typed
	}
	if err == (interruption{}) || err == nil && option.Denies { //nolint:errorlint // never wrapped
		err = interruption{call}
	}
	return option, err
}

func withoutLast(text string) string {
	_, size := utf8.DecodeLastRuneInString(text)
	return text[:len(text)-size]
}
