package filelock

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

func TestALockLastsUntilItsLastDescriptorCloses(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	first, err := Try(path)
	if err != nil {
		t.Fatal(err)
	}
	inherited, err := syscall.Dup(int(first.Fd()))
	if err != nil {
		t.Fatal(err)
	}
	first.Close()
	if _, err := Try(path); !errors.Is(err, ErrHeld) || !Held(path) {
		t.Errorf("Try gave %v, and Held %v", err, Held(path))
	}
	syscall.Close(inherited)
	if Held(path) {
		t.Error("the lock outlived its descriptors")
	}
}

func TestWaitEndsWithTheContextOrTheLock(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	first, err := Try(path)
	if err != nil {
		t.Fatal(err)
	}
	brief, cancel := context.WithTimeout(t.Context(), 2*retryInterval)
	defer cancel()
	if _, err := Wait(brief, path); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("Wait gave %v", err)
	}
	time.AfterFunc(2*retryInterval, func() { first.Close() })
	second, err := Wait(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	second.Close()
}

func TestHeldCreatesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	if Held(path) {
		t.Error("a missing lock is held")
	}
	if _, err := os.Stat(path); err == nil {
		t.Error("the file was created")
	}
}
