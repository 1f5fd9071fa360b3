package engine

import (
	"fmt"
	"strings"
	"testing"
)

const scrollbackLines = 10_000

// written returns a terminal that has been given output.
func written(cols, rows int, output ...string) *Terminal {
	term := New(cols, rows, scrollbackLines)
	write(term, output...)
	return term
}

func write(term *Terminal, output ...string) {
	for _, part := range output {
		term.Write([]byte(part))
	}
}

// picture shows the scrollback above a rule and then the screen, with "|"
// between rows and ">" after a wrapped one.
func picture(term *Terminal) (out string) {
	term.Read(func(s Screen) {
		for n := s.First; n < s.Top+s.Rows; n++ {
			switch row := s.Line(n); {
			case row.Wrapped:
				out += row.String() + ">"
			default:
				out += row.String() + "|"
			}
			if n == s.Top-1 {
				out += "="
			}
		}
	})
	return strings.TrimRight(out, "|")
}

func cursorOf(term *Terminal) (c Cursor) {
	term.Read(func(s Screen) { c = s.Cursor })
	return c
}

// describe lists all that a reader can see, cell by cell, and fails on a row
// that breaks the grid's rules.
func describe(t testing.TB, term *Terminal) string {
	var out strings.Builder
	term.Read(func(s Screen) {
		fmt.Fprintf(&out, "%dx%d %+v %+v %q\n", s.Cols, s.Rows, s.Cursor, s.Modes, s.Title)
		if c := s.Cursor; c.X < 0 || c.X >= s.Cols || c.Y < 0 || c.Y >= s.Rows {
			t.Errorf("the cursor is outside the screen: %+v", c)
		}
		for n := s.First; n < s.Top+s.Rows; n++ {
			row := s.Line(n)
			if len(row.Cells) > s.Cols || row.Wrapped && len(row.Cells) < s.Cols-1 {
				t.Errorf("line %d has %d cells of %d", n, len(row.Cells), s.Cols)
			}
			fmt.Fprintf(&out, "%d %v:", n-s.Top, row.Wrapped)
			for x := range s.Cols {
				c := row.At(x)
				if (c.Width() == 2) != (row.At(x+1).Width() == 0) || x == 0 && c.Width() == 0 {
					t.Errorf("line %d has half a wide character at %d", n, x)
				}
				if c != (Cell{}) {
					fmt.Fprintf(&out, " %d%+q%v%s", x, row.Table.Text(c), c.Style(), row.Table.Link(c))
				}
			}
			out.WriteByte('\n')
		}
	})
	return out.String()
}

// guarded fails the test if the emulator panics, which a terminal hides.
func guarded(t testing.TB, term *Terminal) *Terminal {
	term.Listen(func(e Event) {
		if e.Kind == EventCrash {
			t.Errorf("the emulator panicked: %s", e.Text)
		}
	})
	return term
}

func heard(term *Terminal) *[]Event {
	events := new([]Event)
	term.Listen(func(e Event) { *events = append(*events, e) })
	return events
}

func sent(term *Terminal) *strings.Builder {
	input := new(strings.Builder)
	term.Connect(input, input)
	return input
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("\n got %#v\nwant %#v", got, want)
	}
}
