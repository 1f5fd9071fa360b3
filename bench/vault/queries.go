package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/vault"
)

// page is the size of a page of results, as in `history search`.
const page = 50

var commonWords = []string{"error", "test", "file", "the", "return"}

func (b *bench) rareWords() (words []string) {
	for _, n := range b.truth.Needles {
		if n.Kind == "word" {
			words = append(words, n.Query)
		}
	}
	if words == nil {
		return []string{absent}
	}
	return words
}

func (b *bench) check(v *vault.Vault) error {
	if len(b.truth.Sessions) == 0 {
		return nil
	}
	all, err := v.Search(context.Background(), api.Query{})
	if err != nil {
		return err
	}
	listed := 0
	found := 0
	for _, want := range b.truth.Sessions {
		if slices.ContainsFunc(all.Sessions, func(s api.Session) bool {
			return s.Agent == want.Agent && s.ID == want.ID && string(s.Title) == want.Title && string(s.Cwd) == want.Cwd
		}) {
			listed++
		}
	}
	for _, n := range b.truth.Needles {
		got, err := v.Search(context.Background(), api.Query{Text: n.Query})
		if s := got.Sessions; err == nil && len(s) == 1 && s[0].ID == n.ID && s[0].At != "" && len(s[0].Matches) > 0 {
			found++
		} else {
			fmt.Fprintf(os.Stderr, "missed the %s needle %s: %d sessions, %v\n", n.Kind, n.Query, len(s), err)
		}
	}
	b.row("sessions listed", fmt.Sprintf("%d of %d, and %d others", listed, len(b.truth.Sessions), len(all.Sessions)-listed), "", "all")
	b.row("needles found", fmt.Sprintf("%d of %d", found, len(b.truth.Needles)), "", "all")
	if listed != len(b.truth.Sessions) || listed != len(all.Sessions) || found != len(b.truth.Needles) {
		return fmt.Errorf("the index disagrees with the truth about %s", b.corpus)
	}
	return nil
}

// stopwatch returns a function that says how long it has been since, by the clock
// and in this process's CPU time. On a busy machine only the second means much.
func stopwatch() func() cost {
	cpuTime := func() time.Duration {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only for a bad argument.
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	began, cpuBefore := time.Now(), cpuTime()
	return func() cost { return cost{wall: time.Since(began), cpu: cpuTime() - cpuBefore} }
}

// timeQueries adds a row for how long a page of each query takes, snippets included.
func (b *bench) timeQueries(v *vault.Vault, name, target string, texts []string, query api.Query) error {
	var walls, cpus []time.Duration
	for _, text := range texts {
		query.Text = text
		query.Limit = page
		stop := stopwatch()
		if _, err := v.Search(context.Background(), query); err != nil {
			return err
		}
		took := stop()
		walls = append(walls, took.wall)
		cpus = append(cpus, took.cpu)
	}
	if len(texts) > 0 {
		b.row(name+", p50 and p99", spread(walls), spread(cpus)+" of CPU", target)
	}
	return nil
}

// spread gives the p50 and the p99 of some times.
func spread(times []time.Duration) string {
	slices.Sort(times)
	return millis(times[len(times)/2]) + ", " + millis(times[len(times)*99/100])
}

func (b *bench) search(v *vault.Vault) error {
	pairs, err := b.titlePairs(v)
	typos := []string{"conifg", "tmieout error", "retyr timeuot confg"}
	return errors.Join(err,
		b.timeQueries(v, "search in process, rare word", "", slices.Repeat(b.rareWords(), 20), api.Query{}),
		b.timeQueries(v, "search in process, common word", "", slices.Repeat(commonWords, 20), api.Query{}),
		b.timeQueries(v, "search in process, two words", "", pairs, api.Query{}),
		b.timeQueries(v, "search in process, typos", "", slices.Repeat(typos, 5), api.Query{}))
}

// titlePairs returns pairs of words from different titles. Many sessions have
// both but few have them close together, which is what makes a search read most.
func (b *bench) titlePairs(v *vault.Vault) (pairs []string, err error) {
	newest, err := v.Search(context.Background(), api.Query{Limit: 101})
	last := ""
	for _, s := range newest.Sessions {
		word, _, _ := strings.Cut(string(s.Title), " ")
		if last != "" {
			pairs = append(pairs, last+" "+word)
		}
		last = word
	}
	return pairs, err
}

// keystrokes types common words, the needles and the newest titles, a character at a time.
func (b *bench) keystrokes(v *vault.Vault) error {
	newest, err := v.Search(context.Background(), api.Query{Limit: 10})
	if err != nil {
		return err
	}
	queries := append([]string{"retry timeout config", "src/main.go"}, commonWords...)
	for _, n := range b.truth.Needles {
		queries = append(queries, n.Query)
	}
	for _, s := range newest.Sessions {
		queries = append(queries, string(s.Title))
	}
	var typed []string
	for _, query := range queries {
		runes := []rune(query)
		for i := 1; i <= min(len(runes), 30); i++ {
			typed = append(typed, string(runes[:i]))
		}
	}
	slices.Sort(typed)
	typed = slices.Compact(typed)
	return errors.Join(
		b.timeQueries(v, "a keystroke's first answer", "16 ms", typed, api.Query{Typing: true, Hurry: true}),
		b.timeQueries(v, "a keystroke's whole page", "", typed, api.Query{Typing: true}))
}

func (b *bench) read(v *vault.Vault) error {
	all, err := v.Search(context.Background(), api.Query{})
	if err != nil || len(all.Sessions) == 0 {
		return err
	}
	longest := slices.MaxFunc(all.Sessions, func(a, b api.Session) int { return a.Messages - b.Messages })
	began := time.Now()
	_, err = v.Read(context.Background(), vault.Ref{Agent: longest.Agent, ID: longest.ID}, api.Window{Before: 100})
	b.row("last page of the longest session", millis(time.Since(began)), "", "")
	return err
}
