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

// Keep brings the kept copies up to date, after a [Vault.Sync]. It returns a
// warning if transcripts will be purged with no copy, for want of room.
func (v *Vault) Keep(ctx context.Context) (warning string, err error) {
	limit := v.options.KeepLimit
	if limit <= 0 || !v.HasStored() {
		return "", nil
	}
	unlock, err := v.lockCopies(ctx)
	if err != nil {
		return "", err
	}
	defer unlock()
	survey := v.survey(SyncOptions{})
	inventory := v.copies.Inventory(survey)
	isIgnored := func(e *tree.Entry) bool { return v.currentMarks().ignores(e) }
	err = inventory.Fill(ctx, inventory.Due(survey, limit), limit, isIgnored)
	inventory.MarkListed(ctx)
	return v.lackOfRoom(inventory, survey), err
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
