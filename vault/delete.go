package vault

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/vault/internal/packed"
	"github.com/hailmux/hailmux/vault/internal/tree"
)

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
		if root.HasOpen(d.ID) {
			return nil, api.Errorf(api.CodeRefused, "session %s is open; quit %s there first", d.ID, root.Agent.Whole().Label)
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
		paths = append(paths, root.Matching(pattern)...)
	}
	return paths
}

// Delete removes a session from the agent's files, the index and the copies. Env
// is for the agent's own delete command, whose failure is a warning unless the
// transcripts are in a store. [Vault.FinishErasing] must follow.
func (v *Vault) Delete(ctx context.Context, d *Deletion, env []string) (warnings []string, err error) {
	// A store goes first. If that fails, all is as it was.
	for _, root := range d.roots {
		if root.Store == nil {
			continue
		}
		warning, err := deleteFromStore(ctx, root, d.ID, env)
		if err != nil {
			return nil, err
		}
		warnings = append(warnings, warning)
	}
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
		warnings = append(warnings, deleteFromDatabases(ctx, root, traces, env)...)
		for _, file := range root.Matching(traces.Leaves) {
			warnings = append(warnings, fmt.Sprintf("%s still has the session's text in %s, as it would after its own deletion", root.Agent.Whole().Label, file))
		}
		for _, list := range traces.Lists {
			err = errors.Join(err, dropLines(ctx, root.Dir, list, d.ID))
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
