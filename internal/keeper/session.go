package keeper

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// On macOS the keeper, and so every pane, stays in the login session of whoever
// started it. This file has what follows from that.

const (
	keychainTimeout = 3 * time.Second
	// exitKeychainLocked is how `security` ends if it would have to ask for a password and cannot.
	exitKeychainLocked = 36
)

// untilEnded returns a context that a signal ends. A SIGTERM does so only if it is meant.
func untilEnded(signals <-chan os.Signal, isTermMeant func() bool) context.Context {
	ctx, end := context.WithCancel(context.Background())
	go func() {
		defer end()
		for received := range signals {
			if received != syscall.SIGTERM || isTermMeant() {
				return
			}
			slog.Warn("the keeper ignores a SIGTERM, since the machine is not shutting down; SIGINT ends it")
		}
	}()
	return ctx
}

// KeychainTrouble says why the panes cannot read the Keychain, or is nil.
func KeychainTrouble(ctx context.Context) error { return keychainTrouble(ctx, keychainProgram) }

func keychainTrouble(ctx context.Context, program string) error {
	// Elsewhere macOS asks for the password by itself, and this question would make it ask.
	if program == "" || os.Getenv("SSH_CONNECTION") == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, keychainTimeout)
	defer cancel()
	err := exec.CommandContext(ctx, program, "show-keychain-info").Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == exitKeychainLocked {
		return errors.New("the server was started over ssh, where the Keychain is locked, so agents may say that they are not logged in; " +
			"run `security unlock-keychain` in a pane, and restart those agents")
	}
	return nil
}

// FolderTrouble says why a pane will not be let into its folder, or is nil.
func FolderTrouble(dir string) error { return folderTrouble(dir, os.Open) }

func folderTrouble(dir string, open func(string) (*os.File, error)) error {
	folder, err := open(dir)
	if err == nil {
		_ = folder.Close()
	}
	if !errors.Is(err, syscall.EPERM) { // A folder's mode gives EACCES.
		return nil
	}
	return fmt.Errorf("the system does not let this server read %s, as on macOS after the terminal that started it has quit; "+
		"run `hailmux server stop`, and start it from a terminal that may", dir)
}
