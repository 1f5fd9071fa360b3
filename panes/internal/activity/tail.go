package activity

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/engine"
)

const (
	// tailBytes is how much raw output is kept. Of its text, a failure has the last failureLines or failureBytes.
	tailBytes    = 64 << 10
	failureLines = 200
	failureBytes = 16 << 10
)

// markPrefix begins a mark in raw output.
const markPrefix = "\x1b]7788;"

// tail is a shell's raw output since its last mark. The screen cannot say where
// a command's output begins, and what is above that is none of an agent's business.
type tail struct {
	data []byte // up to twice tailBytes, so that it is seldom moved
	// isWhole is set if it reaches back to a mark, or holds nothing from before the last.
	isWhole bool
}

func (t *tail) write(p []byte) {
	if len(t.data)+len(p) > 2*tailBytes && len(t.data) > tailBytes {
		t.data = t.data[:copy(t.data, t.data[len(t.data)-tailBytes:])]
		t.isWhole = true
	}
	t.data = append(t.data, p...)
}

// cut drops what came before a mark, and returns that if it is whole.
func (t *tail) cut(body string) (before []byte, isWhole bool) {
	// The emulator cleans a mark's text, so only its first fields are sure to stand in the output as they are.
	fields := strings.SplitN(body, ";", 3)
	at := bytes.Index(t.data, []byte(markPrefix+fields[0]+";"+fields[1]+";"))
	if at < 0 { // It was replayed after a crash.
		return nil, false
	}
	before = t.data[:at]
	isWhole = t.isWhole
	t.data = bytes.Clone(t.data[at:])
	t.isWhole = true
	return before, isWhole
}

// render returns the text that raw output leaves on a blank terminal of the same size as another.
func render(raw []byte, like *engine.Terminal) string {
	cols, rows := like.Size()
	terminal := engine.New(cols, rows, failureLines)
	_, _ = terminal.Write(raw)
	return lastLines(terminal, failureLines)
}

// lastLines returns a terminal's screen, after so many lines of its scrollback.
func lastLines(terminal *engine.Terminal, scrollback int) (text string) {
	terminal.Read(func(s engine.Screen) {
		s.First = max(s.First, s.Top-scrollback)
		text = s.Text(engine.TextOptions{Scrollback: true, Join: true})
	})
	return strings.Trim(text, "\n")
}

// afterCommand returns what a screen shows below the last line that ends with a command, or else all of it.
func afterCommand(screen, command string) string {
	lastLine := command[strings.LastIndexByte(command, '\n')+1:]
	lines := strings.Split(screen, "\n")
	for i, line := range slices.Backward(lines) {
		if lastLine != "" && strings.HasSuffix(withoutSecrets(line), lastLine) {
			return strings.Join(lines[i+1:], "\n")
		}
	}
	return screen
}

// bounded returns as much of the end of a text as a failure has, without its secrets.
func bounded(text string) string {
	lines := strings.Split(text, "\n")
	kept := withoutPrintedSecrets(strings.Join(lines[max(0, len(lines)-failureLines):], "\n"))
	return strings.ToValidUTF8(kept[max(0, len(kept)-failureBytes):], "")
}
