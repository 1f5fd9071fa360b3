package vault

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/bounded"
	"github.com/hailmux/hailmux/internal/sys/database"
	"github.com/hailmux/hailmux/internal/sys/filelock"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/vault/internal/index"
	"github.com/hailmux/hailmux/vault/internal/tree"
)

// This file takes a session out of the files that all of an agent's sessions
// share. A running agent may write to those at any moment.

const (
	// deleteCommandTimeout is how long an agent may take to delete a session from its databases.
	deleteCommandTimeout = 30 * time.Second
	// vacuumTimeout is shorter than a running agent waits for its database.
	vacuumTimeout = 4 * time.Second
	// An agent renews its lock folder while it holds it, so an older one was left by a crash.
	staleLockAge    = 15 * time.Second
	listLockTimeout = staleLockAge + 5*time.Second
	lockRetry       = 10 * time.Millisecond
)

// deleteFromDatabases runs the agent's own delete command. That leaves the text
// in free pages and in the write-ahead logs, so those are cleared too.
func deleteFromDatabases(ctx context.Context, root *tree.Root, traces agent.Traces, env []string) (warnings []string) {
	databases := root.Matching(traces.Databases)
	if len(traces.Command) == 0 || len(databases) == 0 {
		return nil
	}
	if err := runDeleteCommand(ctx, root, traces.Command, env); err != nil {
		warnings = append(warnings, fmt.Sprintf("%s may still list the session: %v", root.Agent.Whole().Label, err))
	}
	for _, file := range databases {
		if err := vacuum(ctx, file); err != nil {
			warnings = append(warnings, fmt.Sprintf("unused space in %s may still hold the session's text (%v); quit %s, and run VACUUM on it with sqlite3", file, err, root.Agent.Whole().Label))
		}
	}
	return warnings
}

// deleteFromStore runs the agent's own delete command. A store may hold secrets
// too, so hailmux does not rebuild it as it does other databases.
func deleteFromStore(ctx context.Context, root *tree.Root, session string, env []string) (warning string, err error) {
	store := root.StoreFiles()[0]
	if err := runDeleteCommand(ctx, root, tracesIn(root, session).Command, env); err != nil {
		return "", fmt.Errorf("only %s can take the session out of %s, and %w", root.Agent.Whole().Label, store, err)
	}
	return fmt.Sprintf("unused space in %s may still hold the session's text; to clear it, quit %s, and run VACUUM on it with sqlite3", store, root.Agent.Whole().Label), nil
}

func runDeleteCommand(ctx context.Context, root *tree.Root, args, env []string) error {
	binary, err := agent.Find(root.Agent, env)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, deleteCommandTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Env = agent.SetEnv(env, root.Agent.HomeSetting(root.Dir))
	cmd.Dir = root.Dir
	cmd.WaitDelay = time.Second
	said := bounded.Output{Limit: 4 << 10}
	cmd.Stdout = &said
	cmd.Stderr = &said
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("its own delete command failed (%w): %s", err, plain.Fit(string(said.Kept), 200))
	}
	return nil
}

func vacuum(ctx context.Context, file string) error {
	db, err := database.Open(file, "rw")
	if err != nil {
		return err
	}
	defer db.Close()
	ctx, cancel := context.WithTimeout(ctx, vacuumTimeout)
	defer cancel()
	return index.Vacuum(ctx, db)
}

// dropLines takes a session's lines out of a list, and keeps every other byte.
// It writes in place, since an agent that waits for the lock may have the file open.
func dropLines(ctx context.Context, root string, list agent.List, session string) error {
	path := filepath.Join(root, list.File)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	unlock, err := lockList(ctx, root, list)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("another program keeps %s locked", path)
	}
	if err != nil {
		return err
	}
	defer unlock()
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()

	if info, err := file.Stat(); err == nil && info.Size() > tree.MaxShared {
		return fmt.Errorf("%s %w: the limit is %d MiB", path, bounded.ErrTooLarge, tree.MaxShared>>20)
	}
	data, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	var rest []byte
	for line := range bytes.Lines(data) {
		if gjson.GetBytes(line, list.Member).Str != session {
			rest = append(rest, line...)
		}
	}
	if len(rest) == len(data) {
		return nil
	}
	// Until the file is cut, blank lines stand for what was dropped.
	blanks := bytes.Repeat([]byte("\n"), len(data)-len(rest))
	if _, err := file.WriteAt(append(rest, blanks...), 0); err != nil {
		return err
	}
	return file.Truncate(int64(len(rest)))
}

func lockList(ctx context.Context, root string, list agent.List) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, listLockTimeout)
	defer cancel()
	if list.LockFolder != "" {
		folder := filepath.Join(root, list.LockFolder)
		return func() { _ = os.Remove(folder) }, makeLockFolder(ctx, folder)
	}
	lock, err := filelock.Wait(ctx, filepath.Join(root, list.LockFile))
	return func() { _ = lock.Close() }, err
}

func makeLockFolder(ctx context.Context, path string) error {
	for ctx.Err() == nil {
		if err := os.Mkdir(path, 0o700); !errors.Is(err, fs.ErrExist) {
			return err
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() && time.Since(info.ModTime()) > staleLockAge {
			_ = os.Remove(path) // If it stays, the wait ends with an error.
		}
		time.Sleep(lockRetry)
	}
	return ctx.Err()
}
