package jsonl

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestBothDirectionsGiveEveryLineAtItsOffsets(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	sizes := []int{0, 1, 90, minBlock - 1, minBlock, 4*minBlock - 1, 70_000, maxBlock - 1, 2*maxBlock + 7}
	var scanner Scanner
	for range 12 {
		var data []byte
		var want []string
		for i := range random.IntN(8) {
			line := strings.Repeat(string(rune('a'+i)), sizes[random.IntN(len(sizes))])
			want = append(want, fmt.Sprint(len(data), len(data)+len(line)+1, line))
			data = append(append(data, line...), '\n')
		}
		var got []string
		visit := func(l Line) bool { got = append(got, fmt.Sprint(l.Start, l.End, l.View())); return true }
		if err := scanner.Forward(bytes.NewReader(data), 0, math.MaxInt64, visit); err != nil || !slices.Equal(got, want) {
			t.Fatalf("forward: %d lines, want %d; %v", len(got), len(want), err)
		}
		got = nil
		slices.Reverse(want)
		if err := scanner.Backward(bytes.NewReader(data), 0, int64(len(data)), visit); err != nil || !slices.Equal(got, want) {
			t.Fatalf("backward: %d lines, want %d; %v", len(got), len(want), err)
		}
	}
}

func faults(t *testing.T, r io.ReaderAt) (got []Fault) {
	t.Helper()
	if err := new(Scanner).Forward(r, 0, math.MaxInt64, func(l Line) bool { got = append(got, l.Fault()); return true }); err != nil {
		t.Fatal(err)
	}
	return got
}

func TestLinesAreJudgedOneByOne(t *testing.T) {
	long := strings.Repeat("x", 2*maxBlock)
	for text, want := range map[string][]Fault{
		"\ufeff{}\r\n{}":                               {"", ""},
		"{}\n{\"half":                                  {""},
		"{}\n{\"half" + long:                           {""},
		`{"a":"` + long + `"}`:                         {""},
		"[1]\n{]\n{\"a\":\"\xff\"}\n{}\n":              {NotJSON, NotJSON, NotUTF8, ""},
		`{"a":` + strings.Repeat("[", 1e6) + "\n":      {"nested more than 1,000 deep"},
		`{"a":[` + strings.Repeat("0,", 1e6) + "0]}\n": {"made of more than 1,000,000 values"},
	} {
		if got := faults(t, strings.NewReader(text)); !slices.Equal(got, want) {
			t.Errorf("%.30q: faults %q, want %q", text, got, want)
		}
	}
}

// padded is MaxLine zero bytes, and then some text.
type padded string

func (p padded) ReadAt(b []byte, at int64) (int, error) {
	zeros := int(min(max(MaxLine-at, 0), int64(len(b))))
	if clear(b[:zeros]); zeros == len(b) {
		return zeros, nil
	}
	n, err := strings.NewReader(string(p)).ReadAt(b[zeros:], max(at-MaxLine, 0))
	return zeros + n, err
}

func TestALinePastTheLimitIsSkippedAndTheNextIsRead(t *testing.T) {
	if got := faults(t, padded("\n{}\n")); !slices.Equal(got, []Fault{TooLong, ""}) {
		t.Errorf("faults %q", got)
	}
}
