package versioned

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

type diary struct {
	Count   int
	Long    string
	Entries []string
}

// edited is a file with its editor. It counts the bytes that reach the file.
type edited struct {
	File
	editor  Editor
	t       *testing.T
	written int
}

func newEdited(t *testing.T) *edited {
	return &edited{File: File{Path: filepath.Join(t.TempDir(), "diary"), Version: 2, Unsynced: true}, t: t}
}

func (e *edited) check(err error) {
	e.t.Helper()
	if err != nil {
		e.t.Fatal(err)
	}
}

func (e *edited) bytes() []byte {
	data, _ := os.ReadFile(e.Path)
	return data
}

func (e *edited) write(value diary) {
	e.t.Helper()
	before, _ := os.Stat(e.Path)
	e.check(e.editor.Write(e.File, value))
	after, err := os.Stat(e.Path)
	e.check(err)
	e.written += int(after.Size())
	if before != nil && os.SameFile(before, after) {
		e.written -= int(before.Size())
	}
}

func (e *edited) holds(want diary) {
	e.t.Helper()
	var got diary
	e.check(e.Read(&got))
	if !reflect.DeepEqual(got, want) {
		e.t.Fatalf("the file holds\n%.300v\nand not\n%.300v", got, want)
	}
}

func entry(n int) string { return fmt.Sprintf("entry %d, at %x, is like the rest", n, n*2654435761) }

func TestASmallChangeToALargeValueWritesLittle(t *testing.T) {
	var entries []string
	for n := range 1000 {
		entries = append(entries, entry(n))
	}
	for name, value := range map[string]diary{
		"a long list":             {Entries: entries},
		"a text with no commas":   {Long: strings.Repeat("word ", 10_000)},
		"a text with many commas": {Long: strings.Join(entries, ",")},
		"a text that repeats":     {Long: strings.Repeat("0,", 25_000)},
	} {
		const changes, most = 50, 400
		e := newEdited(t)
		e.write(value)
		e.written = 0
		for n := range changes {
			value.Count++
			value.Entries = append(slices.Clone(value.Entries[min(1, len(value.Entries)):]), entry(-n))
			e.write(value)
		}
		e.holds(value)
		if e.written > changes*most {
			t.Errorf("beside %s, a change writes %d bytes", name, e.written/changes)
		}
	}
}

func TestAnUnchangedValueWritesNothingUnlessTheFileHasChanged(t *testing.T) {
	e := newEdited(t)
	value := diary{Count: 1}
	e.write(value)
	e.written = 0
	if e.write(value); e.written > 0 {
		t.Errorf("%d bytes were written", e.written)
	}
	for _, spoil := range []func(string) error{os.Remove, func(path string) error { return os.Truncate(path, 3) }} {
		e.check(spoil(e.Path))
		e.write(value)
		e.holds(value)
	}
	e.check(os.WriteFile(e.Path, []byte(`{"version":3}`), 0o600))
	if err := e.editor.Write(e.File, value); !errors.Is(err, ErrNewer) {
		t.Errorf("over a newer file, the write gave %v", err)
	}
}

func TestAnyChangesAreReadBackAndTakeBoundedRoom(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := []string{",", `"`, `\`, "\n", editMark, "\x00", "é", "🎉,", "the same words again and again, ", "0"}
	text := func(count int) (text string) {
		for range count {
			text += words[random.IntN(len(words))]
		}
		return text
	}
	e := newEdited(t)
	value := diary{Entries: []string{""}}
	for range 3 * maxEdits {
		at := random.IntN(len(value.Entries))
		switch random.IntN(40) {
		case 0:
			value.Long = text(random.IntN(3000))
		case 1:
			value.Entries = value.Entries[at:]
		default:
			value.Entries = slices.Insert(value.Entries, at, text(random.IntN(20)))
		}
		e.write(value)
		e.holds(value)
		if whole, _ := e.encode(value); len(e.bytes()) > len(whole)+max(len(whole), minEditRoom) {
			t.Fatalf("a value of %d bytes takes %d", len(whole), len(e.bytes()))
		}
	}
}

func TestAFileNeverHasMoreEditsThanAreRead(t *testing.T) {
	e := newEdited(t)
	value := diary{Long: strings.Repeat("x", 40_000)}
	for value.Count = range maxEdits + 2 {
		e.write(value)
		if value.Count >= maxEdits {
			e.holds(value)
		}
	}
}

func TestATornEditIsLeftOutAndABrokenOneIsDamage(t *testing.T) {
	e := newEdited(t)
	value := diary{Long: strings.Repeat("x", minEdited)}
	e.write(value)
	value.Count++
	e.write(value)
	kept := len(e.bytes())
	e.write(diary{Long: value.Long, Count: 7})
	whole := e.bytes()

	for size := kept; size < len(whole); size++ {
		for _, zeros := range []int{0, len(whole) - size} {
			e.check(os.WriteFile(e.Path, slices.Concat(whole[:size], make([]byte, zeros)), 0o600))
			e.holds(value)
		}
	}
	for _, line := range []string{"[{", `[{"from":1,"size":99999}]`, `[{"from":-1}]`, `[{"size":5}]`} {
		e.check(os.WriteFile(e.Path, slices.Concat(whole, []byte(editMark+line+"\n")), 0o600))
		if err := e.Read(&diary{}); !errors.Is(err, ErrDamaged) {
			t.Errorf("with the edit %s, the read gave %v", line, err)
		}
	}
}

func TestCompactingLeavesNothingOfEarlierValues(t *testing.T) {
	e := newEdited(t)
	value := diary{Long: strings.Repeat("x", minEdited)}
	e.write(diary{Long: value.Long, Entries: []string{"secret"}})
	e.write(value)
	if !e.editor.HasEdits() {
		t.Fatal("the change was not an edit")
	}
	var later Editor
	e.check(later.Compact(e.File))
	if e.holds(value); bytes.Contains(e.bytes(), []byte("secret")) {
		t.Error("the file still has the secret")
	}
}
