package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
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

// timeQueries returns how long the queries took, shortest first, snippets included.
func timeQueries(v *vault.Vault, texts []string, rounds int, query api.Query) (times []time.Duration, err error) {
	for _, text := range slices.Repeat(texts, rounds) {
		query.Text = text
		query.Limit = page
		began := time.Now()
		if _, err := v.Search(context.Background(), query); err != nil {
			return nil, err
		}
		times = append(times, time.Since(began))
	}
	slices.Sort(times)
	return times, nil
}

func (b *bench) search(v *vault.Vault) error {
	rare, err := timeQueries(v, b.rareWords(), 20, api.Query{})
	if err != nil {
		return err
	}
	common, err := timeQueries(v, commonWords, 20, api.Query{})
	if err != nil {
		return err
	}
	b.timeRow("search in process, rare word", rare[len(rare)/2], "1/100")
	b.timeRow("search in process, common word", common[len(common)/2], "1/25")
	pairs, err := b.titlePairs(v)
	if err != nil {
		return err
	}
	apart, err := timeQueries(v, pairs, 1, api.Query{})
	if err == nil && len(apart) > 0 {
		b.row("search in process, two words, p50 and p99", millis(apart[len(apart)/2])+", "+millis(apart[len(apart)*99/100]), "", "")
	}
	typos, err2 := timeQueries(v, []string{"conifg", "tmieout error", "retyr timeuot confg"}, 5, api.Query{})
	if err2 == nil {
		b.timeRow("search in process, typos", typos[len(typos)/2], "")
	}
	return errors.Join(err, err2)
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
	for _, m := range []struct {
		name, target string
		hurry        bool
	}{{"a keystroke's first answer", "16 ms", true}, {"a keystroke's whole page", "", false}} {
		times, err := timeQueries(v, typed, 1, api.Query{Typing: true, Hurry: m.hurry})
		if err != nil {
			return err
		}
		b.row(m.name+", p50 and p99", millis(times[len(times)/2])+", "+millis(times[len(times)*99/100]), "", m.target)
	}
	return nil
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
