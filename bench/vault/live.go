package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/vault"
)

const (
	// newLines is how many are timed for each query.
	newLines = 100
	liveLine = `{"type":"user","uuid":"u%d","sessionId":"live","cwd":"/work","timestamp":%q,` +
		`"message":{"role":"user","content":"There is an error in step %[1]d."}}` + "\n"
)

// followLive times what an open view does for a transcript's new line: it
// indexes the line, and asks its query again. The corpus is only read, so the
// transcript is in a folder of its own.
func (b *bench) followLive(built *vault.Vault) error {
	if err := built.Close(); err != nil {
		return err
	}
	root := filepath.Join(b.scratch, "live")
	roots := rootsIn(b.corpus)
	roots["claude"] = append(roots["claude"], root)
	v := openVault(roots, b.scratch)
	defer v.Close()
	folder := filepath.Join(root, "projects", "-work")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	transcript, err := os.Create(filepath.Join(folder, "live.jsonl"))
	if err != nil {
		return err
	}
	defer transcript.Close()

	for i, query := range [][2]string{{"no query", ""}, {"a common word", "error "}, {"the closest", "tmieout error "}} {
		if _, err := v.Search(context.Background(), viewQuery(query[1])); err != nil {
			return err
		}
		var walls, cpus []time.Duration
		for line := range newLines {
			took, err := addLine(v, transcript, i*newLines+line, query[1])
			if err != nil {
				return err
			}
			walls = append(walls, took.wall)
			cpus = append(cpus, took.cpu)
		}
		b.row("a new line with the view on "+query[0]+", p50 and p99", spread(walls), spread(cpus)+" of CPU", "the same at any size")
	}
	return nil
}

func addLine(v *vault.Vault, transcript *os.File, number int, query string) (cost, error) {
	if _, err := fmt.Fprintf(transcript, liveLine, number, time.Now().Format(time.RFC3339)); err != nil {
		return cost{}, err
	}
	ctx := context.Background()
	stop := stopwatch()
	progress, err := v.Sync(ctx, vault.SyncOptions{Quick: true, Files: []string{transcript.Name()}})
	if err != nil || progress.Done == 0 {
		return cost{}, errors.Join(errors.New("the new line was not indexed"), err)
	}
	_, err = v.Search(ctx, viewQuery(query))
	return stop(), err
}

func viewQuery(text string) api.Query { return api.Query{Text: text, Typing: true, Limit: page} }
