package vault

import (
	"context"
	"path/filepath"

	"github.com/hailmux/hailmux/vault/internal/index"
	"github.com/hailmux/hailmux/vault/internal/tree"
)

// Keep brings the kept copies up to date. If quick, it leaves a large backlog
// alone, and reports that there is more to do.
func (v *Vault) Keep(ctx context.Context, quick bool) (more bool, err error) {
	limit := v.options.KeepLimit
	if limit <= 0 {
		return false, nil
	}
	plan := func() (*tree.Inventory, []*tree.Entry) {
		survey := v.survey(SyncOptions{})
		inventory := v.copies.Inventory()
		return inventory, inventory.Due(survey, limit)
	}
	inventory, due := plan()
	if len(due) == 0 && inventory.Size <= limit {
		return false, nil
	}
	var size int64
	for _, e := range due {
		size += e.Stamp.Size
	}
	if quick && size > quickBytes {
		return true, nil
	}
	unlock, err := v.lockCopies(ctx)
	if err != nil {
		return false, err
	}
	defer unlock()
	inventory, due = plan() // The last holder of the lock may have copied or forgotten some.
	return false, inventory.Fill(ctx, due, limit)
}

func (v *Vault) lockCopies(ctx context.Context) (unlock func(), err error) {
	return index.Lock(ctx, filepath.Join(v.options.Data, "kept.lock"))
}
