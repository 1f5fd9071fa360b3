//go:build real

package engine

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const (
	enterAltScreen = "\x1b[?1049h"
	leaveAltScreen = "\x1b[?1049l"
)

var differencesFromTmux = []difference{
	{"abcdef\bX", "after the last column tmux moves from one column further right than xterm"},
	{"abcdef\nX", "tmux keeps a waiting wrap across a line feed"},
	{"abcdefg\r\bX", "tmux backs up into a row that wrapped"},
	{"ab\x1b[LX", "tmux keeps the column after inserting or deleting lines"},
	{"a\x1b[9b", "tmux repeats only up to the end of the row"},
	{"a\x1b[2J", "tmux moves a cleared screen to the scrollback, so each repaint adds a copy"},
	{"\na\x1b[2;3r\x1b[S", "tmux keeps rows that leave a region below the top, which were never above the screen"},
	{enterAltScreen + leaveAltScreen + "ab" + leaveAltScreen + "X", "tmux moves the cursor back when a program leaves the alternate screen twice, so later output covers earlier"},
}

// A tmux is a server of the test's own.
type tmux struct {
	t   *testing.T
	dir string
}

func startTmux(t *testing.T) tmux {
	t.Parallel()
	m := tmux{t, must(os.MkdirTemp("", "tmux"))} // short enough for a socket
	t.Cleanup(func() { os.RemoveAll(m.dir) })
	m.run("start-server", ";", "set", "-g", "exit-empty", "off", ";", "set", "-g", "status", "off")
	t.Cleanup(func() { m.run("kill-server") })
	return m
}

// command returns a program that knows nothing of the user.
func (m tmux) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = m.dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + m.dir, "LANG=C.UTF-8", "TERM=xterm-256color"}
	return cmd
}

func (m tmux) run(args ...string) string {
	out, err := m.command("tmux", append([]string{"-S", "socket", "-f", os.DevNull}, args...)...).CombinedOutput()
	if err != nil {
		m.t.Fatalf("tmux %v: %v: %s", args, err, out)
	}
	return string(out)
}

// show returns a new pane that has been given the sample.
func (m tmux) show(s sample) string {
	equal(m.t, os.WriteFile(filepath.Join(m.dir, "output"), []byte(s.output+"\x1b]2;the end\a"), 0o600), nil)
	pane := strings.TrimSpace(m.run("new", "-dP", "-x", fmt.Sprint(s.cols), "-y", fmt.Sprint(s.rows), "stty raw -echo; cat output; exec cat >/dev/null"))
	for start := time.Now(); m.run("display", "-pt", pane, "#{pane_title}") != "the end\n"; {
		if time.Since(start) > waitLimit {
			m.t.Fatalf("%s: tmux did not reach the end", s.name)
		}
	}
	return pane
}

// screens returns our screen and tmux's, as styled text and then the cursor.
func (m tmux) screens(s sample) (ours, theirs string) {
	pane, from := m.show(s), "0"
	if s.scrollback {
		from = "-"
	}
	cursor, capture, _ := strings.Cut(m.run("display", "-pt", pane, "#{cursor_y};#{cursor_x}", ";", "capture-pane", "-epNS", from, "-t", pane, ";", "kill-pane", "-t", pane), "\n")
	var x, y int
	must(fmt.Sscanf(cursor, "%d;%d", &y, &x))
	// The capture names styles in tmux's own words, and shifts out for line drawing.
	capture = "\x1b)0" + strings.ReplaceAll(strings.TrimSuffix(capture, "\n"), "\n", "\r\n")
	show := func(term *Terminal) string {
		c := cursorOf(term)
		return fmt.Sprint(withoutStyledEnds(term, s.scrollback), c.X, c.Y)
	}
	return show(guarded(m.t, written(s.cols, s.rows, s.output))), show(written(s.cols, s.rows, capture, fmt.Sprintf("\x1b[%d;%dH", y+1, x+1)))
}

// withoutStyledEnds lists cells up to each row's last character, since tmux
// does not capture all that was erased in colour.
func withoutStyledEnds(term *Terminal, scrollback bool) string {
	var out []byte
	term.Read(func(s Screen) {
		if !scrollback {
			s.First = s.Top
		}
		for n := s.First; n < s.Top+s.Rows; n++ {
			row, style := s.Line(n), Style{}
			for len(row.Cells) > 0 && row.Cells[len(row.Cells)-1].IsBlank() {
				row.Cells = row.Cells[:len(row.Cells)-1]
			}
			for _, c := range row.Cells {
				out, style = row.Table.AppendText(AppendSGR(out, style, c.Style()), c), c.Style()
			}
			out = append(out, '\n')
		}
	})
	return strings.ReplaceAll(string(out), "\x1b", "^")
}

func (m tmux) compare(samples ...sample) {
	for _, s := range samples {
		if ours, theirs := m.screens(s); ours != theirs {
			m.t.Errorf("%s:\n%s\nand in tmux:\n%s", s.name, ours, theirs)
		}
	}
}

func TestGeneratedScreensEqualThoseOfTmux(t *testing.T) {
	startTmux(t).compare(generatedSamples(100)...)
}

func TestRecordedScreensEqualThoseOfTmux(t *testing.T) {
	m := startTmux(t)
	for _, s := range recordedSamples(t) {
		s.output = leavingAltScreenOnce(s.output)
		m.compare(s)
	}
}

// leavingAltScreenOnce avoids one of the intended differences. Copilot CLI leaves twice as it exits.
func leavingAltScreenOnce(output string) string {
	visits := strings.Split(output, enterAltScreen)
	for i, visit := range visits {
		if inside, after, left := strings.Cut(visit, leaveAltScreen); left {
			visits[i] = inside + leaveAltScreen + strings.ReplaceAll(after, leaveAltScreen, "")
		}
	}
	return strings.Join(visits, enterAltScreen)
}

func TestTmuxSidesWithUsAgainstVT(t *testing.T) {
	m := startTmux(t)
	for _, d := range differencesFromVT {
		if !strings.Contains(d.output, "2026") { // a capture shows the frame that is held back
			m.compare(d.sample())
		}
	}
}

func TestIntendedDifferencesFromTmuxAreReal(t *testing.T) {
	m := startTmux(t)
	for _, d := range differencesFromTmux {
		if ours, theirs := m.screens(d.sample()); ours == theirs {
			t.Errorf("no longer so: %s", d.reason)
		}
	}
}

// Wide characters are left out: tmux wraps rows that hold them too early.
func TestReflowEqualsThatOfTmux(t *testing.T) {
	m := startTmux(t)
	seeds(t, 25, func(r *rand.Rand) {
		var output strings.Builder
		for range 1 + r.IntN(12) {
			output.WriteString(phrase(r, r.IntN(60), 0) + pick(r, ".", "→←", "e\u0301") + "\r\n")
		}
		s := sample{"reflow", 10 + r.IntN(30), 2 + r.IntN(8), output.String() + "$", true}
		term, pane := written(s.cols, s.rows, s.output), m.show(s)
		for range 3 {
			cols, rows := 10+r.IntN(30), 2+r.IntN(8)
			term.Resize(cols, rows)
			theirs := m.run("resize-window", "-t", pane, "-x", fmt.Sprint(cols), "-y", fmt.Sprint(rows), ";", "capture-pane", "-pS", "-", "-t", pane)
			equal(t, term.Text(TextOptions{Scrollback: true}), strings.TrimRight(theirs, "\n")+"\n")
		}
	})
}

func TestProgramsLookAsInTmux(t *testing.T) {
	// Steps take turns: text to wait for, then keys to press.
	for name, c := range map[string]struct {
		command string
		steps   []string
	}{
		"vim":  {"vim -u NONE -N -c 'syntax on' -c 'set number cursorline' text.go", []string{"line 1 ", "C-f C-e C-e", "line 40 ", ": v s Enter G o h i Escape", "301 hi"}},
		"less": {"less -R text.go", []string{"line 1 ", "Space Down Down Up", "line 40 ", "/ 2 5 0 Enter", "line 260 "}},
		"fzf":  {"fzf --height 15 --border <text.go", []string{"300/300", "2 9 9 Up", "1/300"}},
		"htop": {"htop -p $$", []string{"F10", "F2", "Display options"}},
		"tmux": {"tmux -S inner -f /dev/null new 'less text.go' ';' split -h cat ';' set destroy-unattached", []string{"line 1 ", "h i Enter", "│hi"}},
	} {
		t.Run(name, func(t *testing.T) {
			m, term := startTmux(t), guarded(t, written(80, 24))
			var text, output strings.Builder
			for n := 1; n <= 300; n++ {
				fmt.Fprintf(&text, "var x = \"漢字\" // line %d é\n", n)
			}
			equal(t, os.WriteFile(filepath.Join(m.dir, "text.go"), []byte(text.String()), 0o600), nil)
			term.Tap(func(u Update) { output.Write(u.Data) })
			p := run(t, term, m.command("sh", "-c", "exec "+c.command))
			for i, step := range c.steps {
				if i%2 == 0 {
					await(t, term, step)
					continue
				}
				for _, key := range strings.Fields(step) {
					equal(t, term.Input(must(ParseKey(key))), nil)
				}
			}
			p.Stop()
			m.compare(sample{name, 80, 24, output.String() + "\x18\x1b[?2026l", false})
		})
	}
}
