package testkit

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit/picture"
)

// Text returns what the terminal shows.
func (t *Terminal) Text() string { return t.Engine.Text(engine.TextOptions{}) }

// Until waits for a condition on the terminal's text.
func (t *Terminal) Until(what string, holds func(screen string) bool) {
	t.home.t.Helper()
	var held bool
	poll(func() bool {
		// This is asked first, so that the last output is still looked at.
		finished := t.outputHasEnded()
		held = holds(t.Text())
		return held || finished
	})
	if !held {
		t.home.t.Fatalf("waited in vain until %s", what)
	}
}

func (t *Terminal) outputHasEnded() bool {
	select {
	case <-t.pty.Done():
		return true
	default:
		return false
	}
}

// Await waits until the terminal shows all the texts at once.
func (t *Terminal) Await(texts ...string) {
	t.home.t.Helper()
	t.Until(fmt.Sprintf("the terminal shows %q", texts), func(screen string) bool {
		for _, text := range texts {
			if !strings.Contains(screen, text) {
				return false
			}
		}
		return true
	})
}

// AwaitGone waits until the terminal does not show the text.
func (t *Terminal) AwaitGone(text string) {
	t.home.t.Helper()
	t.Until(fmt.Sprintf("%q is gone", text), func(screen string) bool { return !strings.Contains(screen, text) })
}

// Find waits for the text and returns the cell where it first starts.
func (t *Terminal) Find(text string) (x, y int) {
	t.home.t.Helper()
	var before string
	t.Until(fmt.Sprintf("the terminal shows %q", text), func(screen string) (found bool) {
		before, _, found = strings.Cut(screen, text)
		return found
	})
	rows := strings.Split(before, "\n")
	y = len(rows) - 1
	return engine.Width(rows[y]), y
}

// Style returns a cell's colours and attributes. Use it with Find: t.Style(t.Find("done")).
func (t *Terminal) Style(x, y int) (style engine.Style) {
	t.Engine.Read(func(s engine.Screen) { style = s.Row(y).At(x).Style() })
	return style
}

// Frame waits for a pane whose title shows the state, and returns the colour of its border.
func (t *Terminal) Frame(state api.State) engine.Color {
	t.home.t.Helper()
	title := regexp.MustCompile(`[─━] \S ` + string(state) + ` ·`)
	var colour engine.Color
	t.Until("a frame says "+string(state), func(string) (found bool) {
		t.Engine.Read(func(s engine.Screen) { colour, found = colourOfMatch(s, title) })
		return found
	})
	return colour
}

// colourOfMatch returns the colour of the cell where the pattern first matches.
func colourOfMatch(s engine.Screen, pattern *regexp.Regexp) (colour engine.Color, found bool) {
	for y := range s.Rows {
		text := s.Row(y).String()
		if match := pattern.FindStringIndex(text); match != nil {
			x := engine.Width(text[:match[0]])
			return s.Row(y).At(x).Style().Fg, true
		}
	}
	return colour, false
}

// Heard returns the texts of the events of one kind so far: bells, notifications, copies, titles.
func (t *Terminal) Heard(kind engine.EventKind) (texts []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, event := range t.heard {
		if event.Kind == kind {
			texts = append(texts, event.Text)
		}
	}
	return texts
}

// Picture saves the screen as a PNG. It needs the DejaVu fonts.
func (t *Terminal) Picture(path string) {
	t.home.t.Helper()
	t.home.check(picture.Save(path, t.Engine, t.palette))
}
