package sim

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/internal/sim/dialect"
)

const (
	probeReplyTimeout = 2 * time.Second
	spinnerInterval   = 250 * time.Millisecond

	commonModes = ansi.SetModeAltScreenSaveCursor + ansi.SetModeBracketedPaste + ansi.SetModeFocusEvent + ansi.HideCursor
	// resetKeyModes undoes whichever of the keyboard protocols a dialect turned on.
	resetKeyModes = "\x1b[<u\x1b[>4m"
	resetModes    = resetKeyModes + ansi.ResetModeFocusEvent + ansi.ResetModeBracketedPaste + ansi.ShowCursor + ansi.ResetModeAltScreenSaveCursor

	reportQuery = "7501;?"
	// signalExitBase is what a shell adds to a signal's number to make an exit code.
	signalExitBase = 128
)

// input is what has been typed and not yet acted on.
type input struct {
	events   chan uv.Event
	signals  chan os.Signal
	draft    string
	queue    []submission
	dialog   *dialog
	quitting bool // the last key was Ctrl+C or Ctrl+D on an empty box
}

type submission struct {
	text   string
	queued bool // it was submitted during a turn
}

func (p *process) takeTerminal() {
	p.events = make(chan uv.Event, 64)
	p.signals = make(chan os.Signal, 4)
	signal.Notify(p.signals, syscall.SIGWINCH, syscall.SIGHUP, syscall.SIGTERM, syscall.SIGINT)
	go func() {
		reader := uv.NewTerminalReader(os.Stdin, os.Getenv("TERM"))
		_ = reader.StreamEvents(context.Background(), p.events)
		p.signals <- syscall.SIGHUP // The terminal is gone.
	}()
	fmt.Fprint(p.Terminal, commonModes, p.look.Modes)
}

func (p *process) releaseTerminal() { fmt.Fprint(p.Terminal, resetModes) }

// probeForReports asks whether the terminal takes status sequences. It must say
// so before it answers a second query, which every terminal answers.
func (p *process) probeForReports() (takes bool) {
	fmt.Fprint(p.Terminal, "\x1b]"+reportQuery+"\a", ansi.RequestPrimaryDeviceAttributes)
	timeout := time.After(probeReplyTimeout)
	for {
		select {
		case event := <-p.events:
			switch event := event.(type) {
			case uv.UnknownOscEvent:
				takes = takes || strings.Contains(string(event), reportQuery)
			case uv.PrimaryDeviceAttributesEvent:
				return takes
			}
		case <-timeout:
			return false
		}
	}
}

func (p *process) sleep(d time.Duration) error {
	ctx, cancel := context.WithTimeout(context.Background(), d)
	defer cancel()
	return p.handleUntil(ctx.Done())
}

// handleUntil handles input until done is closed, or the input ends the turn or the process.
func (p *process) handleUntil(done <-chan struct{}) error {
	for {
		isDone, err := p.handleOne(done)
		if isDone || err != nil {
			return err
		}
	}
}

// handleOne draws the screen and handles one thing that happens, unless done comes first.
func (p *process) handleOne(done <-chan struct{}) (isDone bool, err error) {
	p.draw()
	var nextFrame <-chan time.Time
	if p.working() && p.dialog == nil {
		nextFrame = time.After(spinnerInterval)
	}
	select {
	case <-done:
		return true, nil
	case <-nextFrame:
		return false, nil
	case allowed := <-p.Decided:
		return false, p.dialog.decide(allowed)
	case received := <-p.signals:
		return false, p.handleSignal(received.(syscall.Signal))
	case event := <-p.events:
		return false, p.handleEvent(event)
	}
}

func (p *process) handleSignal(received syscall.Signal) error {
	if received != syscall.SIGWINCH {
		return exit(signalExitBase + received)
	}
	p.rows = nil // This makes the next draw a full one.
	return nil
}

func (p *process) handleEvent(event uv.Event) error {
	switch event := event.(type) {
	case uv.PasteEvent:
		text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(event.Content)
		if p.dialog != nil {
			p.dialog.insert(text)
		} else {
			p.draft += p.noteFor(text)
		}
	case uv.KeyPressEvent:
		if p.dialog != nil {
			return p.dialog.press(event)
		}
		return p.pressInBox(event)
	}
	return nil
}

func (p *process) pressInBox(key uv.KeyPressEvent) error {
	wasQuitting := p.quitting
	p.quitting = false
	switch {
	case key.MatchString("ctrl+c", "ctrl+u") && p.draft != "":
		p.draft = ""
	case key.MatchString("esc", "ctrl+c") && p.working():
		return interruption{}
	case key.MatchString("ctrl+c", "ctrl+d") && wasQuitting:
		return exit(0)
	case key.MatchString("ctrl+c", "ctrl+d"):
		p.quitting = true
	case key.MatchString("shift+enter", "alt+enter", "ctrl+j"):
		p.draft += "\n"
	case (key.MatchString("enter") || key.MatchString(p.look.AlsoSubmit...)) && strings.TrimSpace(p.draft) != "":
		p.submitDraft()
	case key.MatchString("backspace"):
		p.draft = withoutLastRune(p.draft)
	default:
		p.draft += key.Text
	}
	return nil
}

// noteFor returns what the input box shows for a paste: a note, if it names an image's file.
func (p *process) noteFor(paste string) string {
	path := strings.Trim(paste, "'")
	if link, err := url.Parse(paste); err == nil && link.Scheme == "file" {
		path = link.Path
	}
	if !slices.Contains([]string{".png", ".jpeg", ".gif", ".webp"}, filepath.Ext(path)) {
		return paste
	}
	if _, err := os.Stat(path); err != nil {
		return paste
	}
	return fmt.Sprintf("[Image #%d] ", strings.Count(p.draft, "[Image #")+1)
}

func (p *process) submitDraft() {
	// A leading space is kept, since it makes a command plain text.
	text := strings.TrimRight(p.draft, " \n")
	p.draft = ""
	p.queue = append(p.queue, submission{text: text, queued: p.working()})
	if p.working() {
		p.emit(dialect.Event{Kind: dialect.Queued, Text: strings.TrimSpace(text)})
	}
}

func withoutLastRune(text string) string {
	_, size := utf8.DecodeLastRuneInString(text)
	return text[:len(text)-size]
}
