package engine

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// seeds runs a property on a fixed run of random sources.
func seeds(t *testing.T, n int, property func(r *rand.Rand)) {
	t.Helper()
	for seed := range uint64(n) {
		if property(rand.New(rand.NewPCG(seed, 0))); t.Failed() {
			t.Fatalf("failed with seed %d", seed)
		}
	}
}

var oddities = []string{
	"\r", "\n", "\r\n", "\r\n", "\b", "\t", "\x0e", "\x0f", "\x18", "\x7f", "\x1b", "\x1b[", "\xe2\x9c", "\xff", "\xed\xa0\x80", "\xe0\x81\x81",
	"\u0301", "\u200d", "\ufe0f", "❤", "🇳", "👩", "🏾", "\u1112", "\u1161", "가", "क", "\u094d", "\u093e", "\u0d4e", "\u0600", "\u200b",
	"\x1b7", "\x1b8", "\x1bD", "\x1bE", "\x1bH", "\x1bM", "\x1b=", "\x1b(0", "\x1b(B", "\x1b)0", "\x1b#8", "\x1b[!p",
	"\x1b]8;;http://a\a", "\x1b]8;;http://b\x1b\\", "\x1b]8;;\a", "\x1b]2;one\a", "\x1b]0;✳ two\x1b\\", "\x1b[22t", "\x1b[23t",
	"\x1b[m", "\x1b[1;31m", "\x1b[44m", "\x1b[4:3;58:5:9m", "\x1b[38;2;1;2;3m", "\x1b[4h", "\x1b[4l", "\x1b[20h", "\x1b[20l",
	"\x1b[?69h\x1b[2;5s", "\x1b[?69l", "\x1b[?69l",
	"\x1b[>5u", "\x1b[<u", "\x1b[=2;2u", "\x1b[>4;2m", "\x1b[3 q", "\x1b[6n", "\x1bP$qm\x1b\\", "\x1b_x\x1b\\",
}

// anyOutput returns output that uses everything the emulator knows, and misuses some.
func anyOutput(r *rand.Rand, pieces int) string {
	var out strings.Builder
	for range pieces {
		switch n := r.IntN(200); {
		case n == 0:
			out.WriteString("\x1bc")
		case n < 35:
			out.WriteString(pick(r, codeWords...) + pick(r, "", " "))
		case n < 60:
			out.WriteString(pick(r, wideWords...))
		case n < 140:
			out.WriteString(pick(r, oddities...))
		case n < 155:
			fmt.Fprintf(&out, "\x1b[?%d%s", pick(r, 1, 6, 7, 7, 25, 47, 1002, 1006, 1007, 1048, 1049, 2004, 2026), pick(r, "h", "l"))
		default:
			fmt.Fprintf(&out, "\x1b[%d;%d%c", pick(r, 0, 0, 1, 2, 3, 5, 99), r.IntN(9), pick(r, []rune("@ABCDEFGHHIJKKLMPSTXZbdgrrsu")...))
		}
	}
	return out.String()
}

// sameTerminal compares what shows, and then what is hidden.
func sameTerminal(t *testing.T, got, want *Terminal) {
	t.Helper()
	write(got, "\x1b[?2026l")
	write(want, "\x1b[?2026l")
	equal(t, describe(t, got), describe(t, want))
	equal(t, string(got.Snapshot().Data), string(want.Snapshot().Data))
}

func TestAnySplitGivesTheSameTerminal(t *testing.T) {
	seeds(t, 500, func(r *rand.Rand) {
		cols, rows, output := 2+r.IntN(12), 1+r.IntN(6), anyOutput(r, 80)
		whole, split := guarded(t, New(cols, rows, 50)), guarded(t, New(cols, rows, 50))
		wholeReplies, splitReplies := sent(whole), sent(split)
		write(whole, output)
		for rest := output; rest != ""; {
			n := min(1+r.IntN(5), len(rest))
			write(split, rest[:n])
			rest = rest[n:]
		}
		sameTerminal(t, split, whole)
		equal(t, splitReplies.String(), wholeReplies.String())
	})
}

// checkSnapshot cuts output at a byte, and resizes on the way if given a size.
func checkSnapshot(t *testing.T, term *Terminal, output string, cut int, size Update) {
	t.Helper()
	write(guarded(t, term), output[:cut/2])
	term.Apply(size)
	write(term, output[cut/2:cut])
	restored := guarded(t, New(3, 3, scrollbackLines))
	write(restored, "left\r\n\n\nover\x1b[?1049;2004h\x1b[31m\x1b]0;")
	restored.Apply(term.Snapshot())
	equal(t, restored.Text(TextOptions{ANSI: true}), term.Text(TextOptions{ANSI: true}))
	equal(t, cursorOf(restored), cursorOf(term))
	write(term, output[cut:])
	write(restored, output[cut:])
	if sameTerminal(t, restored, term); t.Failed() {
		t.Logf("output %q, then %+v, %q, a snapshot and %q", output[:cut/2], size, output[cut/2:cut], output[cut:])
	}
}

func TestASnapshotAtAnyByteAndTheRestGiveTheSameTerminal(t *testing.T) {
	seeds(t, 2000, func(r *rand.Rand) {
		output := anyOutput(r, 1+r.IntN(60))
		size := pick(r, Update{}, Update{Cols: 1 + r.IntN(12), Rows: 1 + r.IntN(6)})
		checkSnapshot(t, written(2+r.IntN(12), 1+r.IntN(6)), output, r.IntN(len(output)+1), size)
	})
}

func TestResizingLosesNoText(t *testing.T) {
	seeds(t, 200, func(r *rand.Rand) {
		term, all := guarded(t, written(2+r.IntN(30), 1+r.IntN(8))), TextOptions{Scrollback: true, Join: true}
		var want strings.Builder
		for range 40 {
			text := pick(r, phrase(r, r.IntN(40), 0)+".", pick(r, wideWords...), "❤\ufe0f", ".\n")
			want.WriteString(text)
			write(term, pick(r, "\x1b[m", "\x1b[32m"), strings.ReplaceAll(text, "\n", "\r\n"))
			if r.IntN(4) == 0 {
				term.Resize(1+r.IntN(30), 1+r.IntN(8))
			}
		}
		describe(t, term)
		equal(t, term.Text(all), strings.TrimSuffix(want.String(), "\n")+"\n")
	})
}

func TestGraphemesAreAsWideAsWidthSays(t *testing.T) {
	for _, text := range append([]string{"❤\ufe0f", "1\ufe0f\u20e3", "🇳🇴", "🏳\ufe0f\u200d🌈", "👨‍👩‍👧‍👦", "नमस्ते", "क्षि", "น้ำ", "ｱｲ", "☝🏾"}, wideWords...) {
		term := written(40, 2, text)
		equal(t, picture(term), text)
		equal(t, cursorOf(term).X, Width(text))
	}
}

func FuzzTerminal(f *testing.F) {
	for seed := range uint64(20) {
		f.Add(anyOutput(rand.New(rand.NewPCG(seed, 1)), 30), uint(seed*7), uint8(seed*13), uint8(seed*29))
	}
	f.Fuzz(func(t *testing.T, output string, cut uint, before, after uint8) {
		output = output[:min(len(output), 1000)] // keeps within the scrollback
		term := written(int(before%16), int(before/16))
		checkSnapshot(t, term, output, int(cut%uint(len(output)+1)), Update{Cols: int(after % 16), Rows: int(after / 16)})
	})
}
