// Package filelock takes advisory locks with flock(2). A lock is an open file:
// it lasts until the last copy of that descriptor is closed, in any process.
// The keeper inherits its lock that way, which a library that hides the
// descriptor and unlocks on Close would not allow.
package filelock

import (
	"context"
	"errors"
	"os"
	"syscall"
	"time"
)

const retryInterval = 5 * time.Millisecond

// ErrHeld is the error for a lock that someone else has.
var ErrHeld = errors.New("the lock is held")

// Try takes the lock at path or fails with [ErrHeld]. It creates the file, but not its folder.
func Try(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	if err := lock(file, syscall.LOCK_EX); err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}

// Wait is [Try], repeated until the lock is free or ctx ends.
func Wait(ctx context.Context, path string) (*os.File, error) {
	for ctx.Err() == nil {
		file, err := Try(path)
		if !errors.Is(err, ErrHeld) {
			return file, err
		}
		time.Sleep(retryInterval)
	}
	return nil, ctx.Err()
}

// Held reports whether someone has the lock at path. It creates nothing, so it
// can ask about another program's lock.
func Held(path string) bool {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	return errors.Is(lock(file, syscall.LOCK_SH), ErrHeld)
}

func lock(file *os.File, how int) error {
	err := syscall.Flock(int(file.Fd()), how|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return ErrHeld
	}
	return os.NewSyscallError("flock", err)
}
