package vault

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/hailmux/hailmux/vault/internal/index"
	"github.com/hailmux/hailmux/vault/internal/tree"
)

func copiesIn(data string) tree.Copies { return tree.Copies(filepath.Join(data, "kept-1")) }

// HasCopies reports whether a data folder has a kept copy from a root.
func HasCopies(data, root string) bool { return copiesIn(data).HasAny(root) }

// Keeping is how the kept copies stand after [Vault.Keep].
type Keeping struct {
	// More is set if a large backlog was left alone.
	More bool
	// Warning says so if transcripts will be purged with no copy, for want of room.
	Warning string
}

// Keep brings the kept copies up to date. If quick, it leaves a large backlog alone.
func (v *Vault) Keep(ctx context.Context, quick bool) (Keeping, error) {
	limit := v.options.KeepLimit
	if limit <= 0 {
		return Keeping{}, nil
	}
	survey := v.survey(SyncOptions{})
	inventory := v.copies.Inventory(survey)
	inventory.MarkListed(ctx)
	due := inventory.Due(survey, limit)
	if len(due) == 0 && !inventory.NeedsTrim(limit) {
		return Keeping{Warning: v.lackOfRoom(inventory, survey)}, nil
	}
	var size int64
	for _, e := range due {
		size += e.Stamp.Size
	}
	if quick && size > quickBytes {
		return Keeping{More: true}, nil
	}
	unlock, err := v.lockCopies(ctx)
	if err != nil {
		return Keeping{}, err
	}
	defer unlock()
	// The last holder of the lock may have copied or forgotten some.
	survey = v.survey(SyncOptions{})
	inventory = v.copies.Inventory(survey)
	err = inventory.Fill(ctx, inventory.Due(survey, limit), limit, func(e *tree.Entry) bool { return v.currentMarks().ignores(e) })
	inventory.MarkListed(ctx)
	return Keeping{Warning: v.lackOfRoom(inventory, survey)}, err
}

func (v *Vault) lackOfRoom(inventory *tree.Inventory, survey *tree.Survey) string {
	if v.options.KeepLimit <= 0 {
		return ""
	}
	count := inventory.Unprotected(survey, v.options.KeepLimit)
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("there is no room to keep %s that will be purged; raise vault.max_size, or forget old sessions", plural(count, "transcript"))
}

func (v *Vault) lockCopies(ctx context.Context) (unlock func(), err error) {
	return index.Lock(ctx, filepath.Join(v.options.Data, "kept.lock"))
}
