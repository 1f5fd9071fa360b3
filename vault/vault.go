// Package vault finds, indexes, searches, reads and keeps the transcripts of
// coding agents. Any number of processes can use one vault at once.
//
// Transcripts flow one way. Package tree finds them, digest reads what they
// have gained into the index, and the catalog groups the indexed files into
// sessions. The index holds no text: snippets and pages are read from the
// transcripts by offset.
//
//	sync.go, watch.go        bringing the index up to date
//	missing.go               transcripts that are gone, and those that were deleted
//	keep.go, resume.go       keeping copies, and putting them back
//	catalog.go, session.go   the sessions that the indexed files make up
//	follow.go                keeping them up to date with live and new transcripts
//	marks.go                 what a person has said about them
//	erase.go, delete.go      leaving nothing of one; removing the agent's files too
//	shared.go                taking one out of the files that an agent's sessions share
//	search.go, match.go      finding sessions; rank.go scores them
//	standing.go              asking a query again, without scoring every session
//	closest.go               what comes nearest when nothing matches
//	locate.go, snippet.go    finding a match again in its transcript, and showing it
//	find.go                  searching inside one conversation
//	read.go, export.go       reading a conversation; tokens.go adds up its turns
//	fork.go                  finding the place before a prompt
//	stats.go, health.go      tokens; what was skipped
package vault

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/truepath"
	"github.com/hailmux/hailmux/vault/internal/index"
	"github.com/hailmux/hailmux/vault/internal/tree"
)

// Options say where a vault's transcripts and its own files are.
type Options struct {
	// Agents are those whose transcripts it reads.
	Agents agent.Registry
	// Cache is the folder for the index, which can be rebuilt. Data is the
	// folder for kept copies and marks, which cannot.
	Cache, Data string
	// Roots are the agents' folders, by agent: see [DefaultRoots].
	Roots map[string][]string
	// KeepLimit is how many bytes of copies [Vault.Keep] may hold.
	KeepLimit int64
	// Quick makes a query that finds the index damaged rebuild only what a quick sync does.
	Quick bool
}

// DefaultRoots returns the folder that each agent uses in an environment.
func DefaultRoots(agents agent.Registry, getenv func(string) string) map[string][]string {
	roots := map[string][]string{}
	for _, a := range agents {
		if len(a.Transcripts.Trees) == 0 {
			continue
		}
		if dir := getenv(a.HomeVar); dir != "" {
			roots[a.Name] = []string{a.HomeIn(dir)}
		} else if home := getenv("HOME"); home != "" {
			roots[a.Name] = []string{filepath.Join(home, a.HomeDir)}
		}
	}
	return roots
}

// Vault is safe for concurrent use.
type Vault struct {
	options Options
	roots   []*tree.Root
	index   *index.Index
	copies  tree.Copies
	// These are the sizes of a digest.Digester. Tests make them small.
	chunkSize, stepSize int64

	mu      sync.Mutex
	marks   cachedFile[*marks]
	titles  []cachedFile[map[string]string] // by root
	catalog *catalog
	built   int // how many catalogs have been built
	// standings are those of the latest searches, oldest first.
	standings []*standing
}

// Open returns a vault. It reads and creates nothing until it is used.
func Open(options Options) *Vault {
	options.Cache = absolute(options.Cache)
	options.Data = absolute(options.Data)
	v := &Vault{
		options:   options,
		index:     index.New(options.Cache),
		copies:    copiesIn(options.Data),
		chunkSize: 256 << 10,
		stepSize:  2 << 20,
	}
	for _, a := range options.Agents {
		for _, dir := range options.Roots[a.Name] {
			dir = absolute(dir)
			if !slices.ContainsFunc(v.roots, func(r *tree.Root) bool { return r.Dir == dir && r.Agent == a }) {
				v.roots = append(v.roots, &tree.Root{Agent: a, Dir: dir, Transcripts: a.Transcripts})
			}
		}
	}
	v.titles = make([]cachedFile[map[string]string], len(v.roots))
	return v
}

// Reopen closes the vault, and returns one with other options that knows the same marks.
func (v *Vault) Reopen(options Options) *Vault {
	_ = v.Close() // Every write was committed.
	next := Open(options)
	next.marks.value = v.currentMarks()
	return next
}

func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}

// Close releases the index and all that was worked out from it, until the vault is next used.
func (v *Vault) Close() error {
	v.mu.Lock()
	v.catalog = nil
	v.standings = nil
	clear(v.titles)
	v.mu.Unlock()
	return v.index.Close()
}

// HasStored reports whether the vault has an index, marks or copies.
func (v *Vault) HasStored() bool {
	return v.index.Size() > 0 || truepath.Exists(v.MarksPath()) || truepath.Exists(string(v.copies))
}

// rootOf returns the root that holds a transcript, or nil. Another process,
// with another environment, may have indexed roots that this one lacks.
func (v *Vault) rootOf(path string) *tree.Root {
	for _, root := range v.roots {
		if root.TreeOf(path) != "" {
			return root
		}
	}
	return nil
}

// query runs read, and again on a rebuilt index if the index proves damaged.
func (v *Vault) query(ctx context.Context, read func() error) error {
	return v.withRebuild(ctx, read, func() error {
		o := SyncOptions{Quick: v.options.Quick}
		if _, err := v.catchUp(ctx, v.survey(o), o); err != nil {
			return err
		}
		return read()
	})
}

// withRebuild runs use. If the index proves damaged, it discards the index and runs again.
func (v *Vault) withRebuild(ctx context.Context, use, again func() error) error {
	err := use()
	if index.Damaged(err) {
		if err = v.index.Discard(ctx); err == nil {
			err = again()
		}
	}
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("the history index in %s cannot be used: %w", v.options.Cache, v.index.Explain(err))
	}
	return err
}

// cachedFile is a value that is read from a file again when that changes.
type cachedFile[T any] struct {
	stamp  tree.Stamp
	value  T
	loaded bool
}

// refresh loads the value if the file is not as it was at the last load.
func (c *cachedFile[T]) refresh(path string, load func(string) T) (changed bool) {
	var stamp tree.Stamp
	if info, err := os.Stat(path); err == nil {
		stamp = tree.StampOf(info)
	}
	if c.loaded && stamp == c.stamp {
		return false
	}
	*c = cachedFile[T]{stamp: stamp, value: load(path), loaded: true}
	return true
}
