package vault

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/atomicfile"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/vault/internal/packed"
	"github.com/hailmux/hailmux/vault/internal/tree"
)

// deleteCommandTimeout is how long an agent may take to delete a session from its database.
const deleteCommandTimeout = 30 * time.Second

// A Deletion is a session with all that deleting it would remove.
type Deletion struct {
	api.Session
	// Files are the agent's files and folders that are the session's alone.
	Files []string

	transcripts []*tree.Entry
	roots       []*tree.Root // those that hold the session
}

// PlanDeletion removes nothing. It refuses a session that another builds on, or that an agent has open.
func (v *Vault) PlanDeletion(ctx context.Context, ref Ref) (*Deletion, error) {
	t, err := v.findTarget(ctx, ref)
	if err != nil {
		return nil, err
	}
	if t.fork != nil {
		return nil, t.refuseForFork()
	}
	d := &Deletion{Session: t.Session, Files: []string{}, transcripts: t.transcripts}
	for _, e := range t.transcripts {
		if !slices.Contains(d.roots, e.Root) {
			d.roots = append(d.roots, e.Root)
		}
		for _, path := range []string{e.Path, e.Path + packed.Suffix} {
			if _, err := os.Lstat(path); err == nil {
				d.Files = append(d.Files, path)
			}
		}
	}
	for _, root := range d.roots {
		if root.InUse != nil && root.InUse(root.Dir, d.ID) {
			return nil, api.Errorf(api.CodeRefused, "session %s is open; quit %s there first", d.ID, root.Agent.Label)
		}
		d.Files = append(d.Files, ownFiles(root, d.ID)...)
	}
	return d, nil
}

func tracesIn(root *tree.Root, session string) agent.Traces {
	if root.Traces == nil {
		return agent.Traces{}
	}
	return root.Traces(session)
}

// ownFiles returns the files beside its transcripts that a session has in a root.
func ownFiles(root *tree.Root, session string) (paths []string) {
	for _, pattern := range tracesIn(root, session).Files {
		paths = append(paths, matching(root, pattern)...)
	}
	return paths
}

// matching never takes the root's own path for a pattern.
func matching(root *tree.Root, pattern string) (paths []string) {
	names, _ := fs.Glob(os.DirFS(root.Dir), pattern) // It fails only for a bad pattern, and an id makes none.
	for _, name := range names {
		paths = append(paths, filepath.Join(root.Dir, name))
	}
	return paths
}

// Delete removes a session from the agent's files, the index and the copies. Env
// is for the agent's own delete command, whose failure is a warning.
// [Vault.FinishErasing] must follow.
func (v *Vault) Delete(ctx context.Context, d *Deletion, env []string) (warnings []string, err error) {
	err = v.editMarks(ctx, func(m *marks) {
		m.noteErasure(api.Erasure{Agent: d.Agent, Session: d.ID, Gone: true})
		m.forget(d.transcripts)
	})
	if err != nil {
		return nil, err
	}
	// From here on, stopping halfway would serve nobody.
	ctx = context.WithoutCancel(ctx)
	for _, root := range d.roots {
		traces := tracesIn(root, d.ID)
		if err := runDeleteCommand(ctx, root, traces, env); err != nil {
			warnings = append(warnings, fmt.Sprintf("%s may still list the session: %v", root.Agent.Label, err))
		}
		for list, member := range traces.Lists {
			err = errors.Join(err, dropLines(filepath.Join(root.Dir, list), member, d.ID))
		}
	}
	// The transcripts go last, since a second try finds the session by them.
	for _, path := range slices.Backward(d.Files) {
		if err == nil {
			err = os.RemoveAll(path)
		}
	}
	if err != nil {
		err = fmt.Errorf("not all of the agent's files are gone (%w); try `hailmux history delete %s` again", err, d.ID)
	}
	return warnings, errors.Join(err, v.erase(ctx, d.transcripts))
}

func runDeleteCommand(ctx context.Context, root *tree.Root, traces agent.Traces, env []string) error {
	if len(traces.Command) == 0 || len(matching(root, traces.Database)) == 0 {
		return nil
	}
	binary, err := agent.Find(root.Agent, env)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, deleteCommandTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, binary, traces.Command...)
	cmd.Env = agent.SetEnv(env, root.Agent.HomeVar+"="+root.Dir)
	cmd.Dir = root.Dir
	cmd.WaitDelay = time.Second
	if said, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("its own delete command failed (%w): %s", err, plain.Fit(string(said), 200))
	}
	return nil
}

// dropLines takes a session's lines out of a JSON Lines file, and keeps every other byte.
func dropLines(path, member, session string) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	var rest []byte
	for line := range bytes.Lines(data) {
		if gjson.GetBytes(line, member).Str != session {
			rest = append(rest, line...)
		}
	}
	if len(rest) == len(data) {
		return nil
	}
	return atomicfile.Edit(path, rest)
}
