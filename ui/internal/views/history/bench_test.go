package history

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/agent/builtin"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sim"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/viewtest"
	"github.com/hailmux/hailmux/vault"
)

// corpus returns the home folder in $CORPUS, or else one with 300 made-up sessions.
func corpus(b *testing.B) string {
	if home := os.Getenv("CORPUS"); home != "" {
		return home
	}
	home := b.TempDir()
	for i := range 300 {
		prompt := fmt.Sprintf("Why does **test %d** return an error?\n\n- read the `config` file\n- retry the upload", i)
		past := sim.Past{Cwd: "/src/api", Age: time.Duration(i) * time.Hour, Prompts: slices.Repeat([]string{prompt}, 20)}
		agents := sim.Simulated(builtin.Agents())
		if _, err := past.Write(agents[i%len(agents)], home, sim.Directives); err != nil {
			b.Fatal(err)
		}
	}
	return home
}

// timed notes when the list first answers what was typed.
type timed struct {
	*history
	listed time.Time
}

func (t *timed) Draw(width, height int) views.Page {
	page := t.history.Draw(width, height)
	if t.current && t.listed.IsZero() {
		t.listed = time.Now()
	}
	return page
}

func report(b *testing.B, name string, times []time.Duration) {
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, name+"-p50-ms")
	b.ReportMetric(times[len(times)*99/100].Seconds()*1000, name+"-p99-ms")
}

// BenchmarkKeystroke times a key over a real index of all projects: until the
// list is drawn, and until the preview and the rest of a slow search are too.
func BenchmarkKeystroke(b *testing.B) {
	home := corpus(b)
	roots := vault.DefaultRoots(builtin.Agents(), func(name string) string { return map[string]string{"HOME": home}[name] })
	index := vault.Open(vault.Options{Agents: builtin.Agents(), Cache: b.TempDir(), Data: b.TempDir(), Roots: roots})
	defer index.Close()
	if _, err := index.Sync(b.Context(), vault.SyncOptions{}); err != nil {
		b.Fatal(err)
	}
	r := viewtest.New(b)
	r.Width, r.Height = 182, 42
	api.HistorySearch.Handle(&r.Mux, func(ctx context.Context, p api.SearchParams) (api.SearchResults, error) {
		page, err := index.Search(ctx, p.Query)
		return api.SearchResults{Page: page}, err
	})
	api.HistoryRead.Handle(&r.Mux, func(ctx context.Context, p api.ExcerptParams) (api.Excerpt, error) {
		return index.Read(ctx, vault.Ref{Agent: p.Agent, ID: p.ID}, p.Window)
	})
	h := &timed{history: New(r.Context).(*history)}
	r.Open(h)
	r.Press("tab")
	r.Shows("message")

	var keys []string
	for _, query := range []string{"error", "config file", "the test", "retry"} {
		keys = append(append(keys, strings.Split(query, "")...), "down", "ctrl+u")
	}
	var listed, settled []time.Duration
	for b.Loop() {
		start := time.Now()
		h.listed = time.Time{}
		r.Press(keys[len(listed)%len(keys)])
		listed, settled = append(listed, h.listed.Sub(start)), append(settled, time.Since(start))
	}
	report(b, "list", listed)
	report(b, "all", settled)
}
