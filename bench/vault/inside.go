package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/vault"
)

// maxInside is the size of the one transcript, if the corpus is as large.
const maxInside = 500e6

// findInside joins one agent's transcripts into a single one, and times the
// reader's search from its start for what is not there.
func (b *bench) findInside(v *vault.Vault) error {
	ctx := context.Background()
	all, err := v.Search(ctx, api.Query{})
	if err != nil || len(all.Sessions) == 0 {
		return err
	}
	corpus, err := v.Sync(ctx, vault.SyncOptions{})
	if err != nil {
		return err
	}
	isPlain := func(s api.Session) bool { return strings.HasSuffix(s.Path, ".jsonl") && !s.Kept }
	plain := slices.DeleteFunc(all.Sessions, func(s api.Session) bool { return !isPlain(s) })
	if len(plain) == 0 {
		return nil
	}
	first := slices.MinFunc(plain, func(a, b api.Session) int { return strings.Compare(a.Path, b.Path) })
	parts := slices.DeleteFunc(plain, func(s api.Session) bool { return s.Agent != first.Agent })
	home := filepath.Join(b.scratch, "joined")
	size, err := join(filepath.Join(home, strings.TrimPrefix(first.Path, b.corpus)), parts, min(corpus.Total, maxInside))
	if err != nil {
		return err
	}
	joined := openVault(rootsIn(home), home)
	defer joined.Close()
	if _, err := joined.Sync(ctx, vault.SyncOptions{}); err != nil {
		return err
	}
	listed, err := joined.Search(ctx, api.Query{Agent: first.Agent})
	if err != nil || len(listed.Sessions) != 1 {
		return errors.Join(errors.New("the joined transcripts are not one session"), err)
	}
	for _, query := range [][2]string{{"a word", absent}, {"a phrase of common words", `"error test file the return"`}} {
		stop := stopwatch()
		_, err := joined.Read(ctx, vault.Ref{ID: listed.Sessions[0].ID}, api.Window{At: api.PositionStart, All: true, Find: query[1]})
		if err != nil {
			return err
		}
		took := stop()
		b.row(fmt.Sprintf("inside one transcript of %.0f MB, %s", float64(size)/1e6, query[0]), millis(took.wall), millis(took.cpu)+" of CPU", "1000 ms")
	}
	return nil
}

// join writes the sessions' transcripts to path, over and over, until it has at least the size.
func join(path string, sessions []api.Session, size int64) (written int64, err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return 0, err
	}
	out, err := os.Create(path)
	if err != nil {
		return 0, err
	}
	for i := 0; written < size && err == nil; i++ {
		var in *os.File
		if in, err = os.Open(sessions[i%len(sessions)].Path); err == nil {
			var n int64
			n, err = io.Copy(out, in)
			written += n
			_ = in.Close() // It was only read.
		}
	}
	return written, errors.Join(err, out.Close())
}
