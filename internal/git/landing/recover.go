package landing

import (
	"context"
	"log/slog"
	"path/filepath"

	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/internal/sys/truepath"
	"github.com/hailmux/hailmux/internal/sys/versioned"
)

const syncNoteVersion = 1

// syncNote is stored while git merges into a branch. Git stages the merge and then
// runs hooks, and if the machine stops there, nothing else says what the staged files are.
type syncNote struct {
	Process proc.ID `json:"process"`
	From    string  `json:"from"` // the branch's commit
	Tree    string  `json:"tree"` // the merged files
}

func (c *Checkout) syncFile() versioned.File {
	return versioned.File{Path: filepath.Join(c.gitDir, "hailmux-syncing.json"), Version: syncNoteVersion}
}

// noteSync returns the function that stores the note, once the process is known.
func (c *Checkout) noteSync(from, tree string) func(proc.ID) {
	return func(process proc.ID) {
		if err := c.syncFile().Write(syncNote{Process: process, From: from, Tree: tree}); err != nil {
			slog.Warn("a merge will not be taken back if the machine stops now", "error", err)
		}
	}
}

func (c *Checkout) forgetSync() { _ = c.syncFile().Remove() }

// NeedsRecovery reports whether [Checkout.Recover] may have something to do.
func (c *Checkout) NeedsRecovery() bool { return truepath.Exists(c.syncFile().Path) }

// Recover waits for a merge that an earlier server began. If that was killed, it takes
// it back, unless somebody has worked on the merged files since.
func (c *Checkout) Recover(ctx context.Context) error {
	var note syncNote
	if c.syncFile().Read(&note) != nil {
		return nil
	}
	if err := note.Process.Wait(ctx); err != nil {
		return err
	}
	defer c.forgetSync()
	head, _ := c.resolve(ctx, "HEAD")
	staged, _ := c.git.Line(ctx, "write-tree")
	if head != note.From || staged != note.Tree {
		return nil
	}
	// Git refuses if one of the files has been edited. They are then somebody's work.
	_, _ = c.git.Line(ctx, "update-index", "-q", "--refresh")
	_ = c.act(context.WithoutCancel(ctx), gitAction("reset", "--quiet", "--merge"))
	return nil
}
