package keeper

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestASIGTERMEndsTheKeeperOnlyIfItIsMeant(t *testing.T) {
	for _, last := range []os.Signal{syscall.SIGTERM, syscall.SIGINT} {
		signals := make(chan os.Signal)
		meant := make(chan bool)
		ctx := untilEnded(signals, func() bool { return <-meant })

		signals <- syscall.SIGTERM
		select {
		case meant <- false:
		case <-ctx.Done():
			t.Fatal("it ended without asking")
		}
		select {
		case signals <- last:
		case <-ctx.Done():
			t.Fatal("a stray SIGTERM ended it")
		}
		if last == syscall.SIGTERM {
			meant <- true
		}
		<-ctx.Done()
	}
}

func TestALockedKeychainIsNamedOnlyOverSSH(t *testing.T) {
	for _, c := range []struct {
		ssh, exit string
		locked    bool
	}{{"client", "36", true}, {"client", "0", false}, {"client", "1", false}, {"", "36", false}} {
		t.Setenv("SSH_CONNECTION", c.ssh)
		security := filepath.Join(t.TempDir(), "security")
		if err := os.WriteFile(security, []byte("#!/bin/sh\nexit "+c.exit), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := keychainTrouble(t.Context(), security); (err != nil) != c.locked {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestAFolderThatTheSystemKeepsFromTheServerIsNamed(t *testing.T) {
	refusing := func(errno syscall.Errno) func(string) (*os.File, error) {
		return func(dir string) (*os.File, error) { return nil, &fs.PathError{Op: "open", Path: dir, Err: errno} }
	}
	if err := folderTrouble("/Documents", refusing(syscall.EPERM)); err == nil || !strings.Contains(err.Error(), "/Documents") {
		t.Errorf("got %v", err)
	}
	if err := folderTrouble("/private", refusing(syscall.EACCES)); err != nil {
		t.Errorf("a folder's own mode gives %v", err)
	}
	if err := FolderTrouble(t.TempDir()); err != nil {
		t.Errorf("an open folder gives %v", err)
	}
}
