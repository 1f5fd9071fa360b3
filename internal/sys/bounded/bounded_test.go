package bounded

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestOnlyWhatFitsIsRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte("abcde"), 0o600); err != nil {
		t.Fatal(err)
	}
	whole, _ := ReadFile(path, 5)
	head, _ := Head(path, 2)
	tail, _ := Tail(path, 2)
	longTail, _ := Tail(path, 9)
	if got := fmt.Sprintf("%s %s %s %s", whole, head, tail, longTail); got != "abcde ab de abcde" {
		t.Errorf("got %q", got)
	}
	if _, err := ReadFile(path, 4); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a byte too many gave %v", err)
	}
}

func TestAPipeOrADeviceIsRefusedAtOnce(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{pipe, os.DevNull, t.TempDir()} {
		if _, err := ReadFile(path, 100); !errors.Is(err, ErrNotRegular) {
			t.Errorf("%s gave %v", path, err)
		}
	}
}

func TestOutputKeepsItsStartAndSaysThatItWasCut(t *testing.T) {
	output := Output{Limit: 4}
	for _, wantCut := range []bool{false, false, true} {
		if n, err := output.Write([]byte("ab")); n != 2 || err != nil || output.Cut != wantCut {
			t.Errorf("took %d bytes, %v; %+v", n, err, output)
		}
	}
	if string(output.Kept) != "abab" {
		t.Errorf("kept %q", output.Kept)
	}
}
