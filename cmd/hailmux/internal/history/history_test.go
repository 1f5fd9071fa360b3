package history

import (
	"context"
	"errors"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/builtin"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/sim"
	"github.com/hailmux/hailmux/internal/sys/atomicfile"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/truepath"
	"github.com/hailmux/hailmux/vault"
)

// TestMain lets the tests' binary stand in for the indexer.
func TestMain(m *testing.M) {
	if !slices.Contains(os.Args, "--"+FlagIndexer) {
		m.Run()
		return
	}
	settings := config.Default(builtin.Agents())
	options := Options{Dirs: dirsIn(os.Getenv("HOME")), Config: func() *config.Config { return settings }}
	if err := Index(context.Background(), options, os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func dirsIn(top string) home.Dirs { return home.Under(filepath.Join(top, "hailmux")) }

// server is a running service whose panes are a list.
type server struct {
	api.Mux
	t       *testing.T
	ctx     context.Context
	home    string
	config  *config.Config
	panes   []api.Pane
	opened  []api.Spec
	service *Service
}

func newServer(t *testing.T, hosts map[string]api.Caller) *server {
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	s := &server{t: t, ctx: ctx, home: t.TempDir(), config: config.Default(builtin.Agents())}
	t.Setenv("HOME", s.home)
	for _, a := range builtin.Agents() {
		if a.HomeVar != "" {
			t.Setenv(a.HomeVar, "")
		}
	}
	s.config.Vault.Roots = map[string][]string{"codex": {filepath.Join(s.home, "second", ".codex")}}
	api.List.Handle(&s.Mux, func(context.Context, api.Nothing) ([]api.Pane, error) { return s.panes, nil })
	api.Open.Handle(&s.Mux, func(_ context.Context, spec api.Spec) (api.Opened, error) {
		s.opened = append(s.opened, spec)
		return api.Opened{}, nil
	})
	api.Erase.Handle(&s.Mux, func(context.Context, api.EraseParams) (api.Nothing, error) { return api.Nothing{}, nil })
	service := New(Options{
		Dirs: dirsIn(s.home), Server: s,
		EraseRuns: func(context.Context, home.Dirs, agent.Registry, string, []api.Erasure) error { return nil },
		Config:    func() *config.Config { return s.config }, Hosts: func() map[string]api.Caller { return hosts },
	})
	s.service = service
	binary, err := os.Executable()
	s.must(errors.Join(err, os.MkdirAll(filepath.Dir(service.Dirs.Binary()), 0o700), os.Symlink(binary, service.Dirs.Binary())))
	service.Register(&s.Mux)
	ended := make(chan struct{})
	go func() { service.Run(ctx); close(ended) }()
	t.Cleanup(func() { stop(); <-ended })
	return s
}

func (s *server) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *server) past(agent, below, cwd, prompt string) string {
	id, err := sim.Past{Cwd: cwd, Prompts: []string{prompt}}.Write(builtin.Agents().Named(agent), filepath.Join(s.home, below), sim.Directives)
	s.must(err)
	return id
}

// await asks again on each change, as a view does, until the results fit.
func (s *server) await(p api.SearchParams, fits func(api.SearchResults) bool) (results api.SearchResults) {
	s.t.Helper()
	p.Typing = true
	err := api.HistoryChanges.Each(s.ctx, s, api.Nothing{}, func(api.IndexProgress) (err error) {
		if results, err = api.HistorySearch.Call(s.ctx, s, p); err == nil && fits(results) {
			return io.EOF
		}
		return err
	})
	if !errors.Is(err, io.EOF) {
		s.t.Fatalf("%v; the last results: %+v", err, results)
	}
	return results
}

func (s *server) awaitWord(word string, sessions int) api.SearchResults {
	s.t.Helper()
	return s.await(api.SearchParams{Query: api.Query{Text: word}}, func(r api.SearchResults) bool { return len(r.Sessions) == sessions })
}

func TestAViewHearsOfNewTreesMessagesAndDeletions(t *testing.T) {
	s := newServer(t, nil)
	s.past("codebuddy", "", "/p", "first")
	s.awaitWord("first", 1)
	s.past("claude", "", "/p", "heron")
	path := s.awaitWord("heron", 1).Sessions[0].Path
	file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	s.must(err)
	_, err = file.WriteString(`{"type":"user","message":{"content":"egret"}}` + "\n")
	s.must(errors.Join(err, file.Close()))
	s.awaitWord("egret", 1)
	s.must(os.Remove(path))
	s.await(api.SearchParams{Query: api.Query{Text: "heron"}}, func(r api.SearchResults) bool {
		return len(r.Sessions) == 0 || r.Sessions[0].Kept
	})
}

func TestResumeUsesTheTrueFolderAndRoot(t *testing.T) {
	s := newServer(t, nil)
	usual, other, lost := s.past("claude", "", s.home, "hi"), s.past("codex", "second", s.home, "hi"), s.past("claude", "", "/no/such/folder", "hi")
	resume := func(id string, spec api.Spec) error {
		_, err := api.HistoryResume.Call(s.ctx, s, api.ResumeParams{SessionRef: api.SessionRef{ID: id}, Spec: spec})
		return err
	}
	s.must(errors.Join(resume(usual[:13], api.Spec{Fork: true}), resume(other, api.Spec{}), resume(lost, api.Spec{Cwd: "/"})))
	if got := s.opened[0]; got.Agent != "claude" || got.Resume != usual || got.Cwd != s.home || !got.Fork || got.Env != nil {
		t.Errorf("opened %+v", got)
	}
	if !slices.Contains(s.opened[1].Env, "CODEX_HOME="+s.home+"/second/.codex") || s.opened[2].Cwd != "/" {
		t.Error("the root or the chosen folder was not passed on")
	}
	if err := resume(lost, api.Spec{}); api.CodeOf(err) != api.CodeFolderGone {
		t.Errorf("with no folder: %v", err)
	}
}

func TestOpenAndScriptedSessionsAreMarked(t *testing.T) {
	s := newServer(t, nil)
	id := s.past("claude", "", "/p", "hi")
	s.panes = []api.Pane{{ID: "p1", Agent: "claude", SessionID: api.NullString(id)}, {ID: "p2", Agent: "claude", SessionID: api.NullString(id), State: api.StateExited}}
	_, err := api.HistoryScripted.Call(s.ctx, s, api.SessionRef{Agent: "claude", ID: id})
	s.must(err)
	if got := s.awaitWord("hi", 1).Sessions[0]; got.Pane != "p1" || !got.Scripted {
		t.Errorf("%+v", got)
	}
}

func TestAnExportArrivesWhole(t *testing.T) {
	s := newServer(t, nil)
	prompt := "hi " + strings.Repeat("配", 50_000)
	var got strings.Builder
	s.must(api.HistoryExport.Each(s.ctx, s, api.ExportParams{SessionRef: api.SessionRef{ID: s.past("claude", "", "/p", prompt)}}, func(piece string) error {
		got.WriteString(piece)
		return nil
	}))
	if strings.Count(got.String(), prompt) != 2 {
		t.Errorf("%d bytes", got.Len())
	}
}

func TestASlowHostDelaysNothingAndItsSessionsAreMergedLater(t *testing.T) {
	var slow, broken api.Mux
	answer := make(chan struct{})
	api.HistorySearch.Handle(&slow, func(context.Context, api.SearchParams) (api.SearchResults, error) {
		<-answer
		far := api.Session{ID: "far", Pane: "p1", Score: 1e6, Snippet: "\x1bhi", Matches: []api.Range{{Start: 7, End: 99}}}
		return api.SearchResults{Page: api.Page{Sessions: []api.Session{far}}}, nil
	})
	s := newServer(t, map[string]api.Caller{"slow": &slow, "broken": &broken})
	id := s.past("claude", "", "/p", "hi")
	if got := s.awaitWord("hi", 1); !slices.Contains(got.Pending, "slow") {
		t.Errorf("%+v", got)
	}
	close(answer)
	if far := s.awaitWord("hi", 2).Sessions[0]; far.Host != "slow" || far.Pane != "slow:p1" || far.Snippet != "␛hi" || far.Matches[0] != (api.Range{Start: 3, End: 5}) {
		t.Errorf("%+v", far)
	}
	page, err := api.HistorySearch.Call(s.ctx, s, api.SearchParams{Query: api.Query{Text: "hi", Limit: 1}})
	if s.must(err); len(page.Sessions) != 1 || page.Sessions[0].ID != "far" || len(page.Warnings) != 1 {
		t.Fatalf("%+v", page)
	}
	page, err = api.HistorySearch.Call(s.ctx, s, api.SearchParams{Query: api.Query{Text: "hi", Cursor: string(page.Next)}, Scope: api.ScopeLocal})
	if s.must(err); len(page.Sessions) != 1 || page.Sessions[0].ID != id {
		t.Errorf("the next page: %+v", page)
	}
}

func TestAHostsClosestSessionsShowOnlyWhileNothingMatches(t *testing.T) {
	var host api.Mux
	api.HistorySearch.Handle(&host, func(context.Context, api.SearchParams) (api.SearchResults, error) {
		far := api.Session{ID: "far", Snippet: "\x1b heron", Matches: []api.Range{{Start: 2, End: 7}, {Start: 7, End: 99}}}
		return api.SearchResults{Page: api.Page{Closest: []api.Session{far}}}, nil
	})
	s := newServer(t, map[string]api.Caller{"box": &host})
	s.past("claude", "", "/p", "hi")
	got, err := api.HistorySearch.Call(s.ctx, s, api.SearchParams{Query: api.Query{Text: "hi"}})
	if s.must(err); len(got.Sessions) != 1 || len(got.Closest) > 0 {
		t.Errorf("%+v", got)
	}
	got, err = api.HistorySearch.Call(s.ctx, s, api.SearchParams{Query: api.Query{Text: "herno"}})
	s.must(err)
	if len(got.Sessions) > 0 || len(got.Closest) != 1 || got.Closest[0].Host != "box" || !slices.Equal(got.Closest[0].Matches, []api.Range{{Start: 4, End: 9}}) {
		t.Errorf("%+v", got)
	}
}

func TestAnIndexerThatFailsIsReported(t *testing.T) {
	s := newServer(t, nil)
	s.must(os.Remove(s.service.Dirs.Binary()))
	big := filepath.Join(s.home, ".claude/projects/p/big.jsonl")
	s.must(errors.Join(os.MkdirAll(filepath.Dir(big), 0o700), os.WriteFile(big, nil, 0o600), os.Truncate(big, 10<<20)))
	s.await(api.SearchParams{}, func(r api.SearchResults) bool { return len(r.Warnings) == 1 && r.Progress.Done < r.Progress.Total })
}

// eventually waits for what the server does with no view to tell.
func (s *server) eventually(what string, holds func() bool) {
	s.t.Helper()
	for !holds() {
		select {
		case <-s.ctx.Done():
			s.t.Fatal(what)
		case <-time.After(5 * time.Millisecond):
		}
	}
}

// indexIsOpen goes by the log, which SQLite removes when its last connection closes.
func (s *server) indexIsOpen() bool {
	return truepath.Exists(filepath.Join(s.service.Dirs.Cache, "index-2.db-wal"))
}

func TestTheServerHasTheIndexOpenOnlyForAView(t *testing.T) {
	s := newServer(t, nil)
	id := s.past("claude", "", "/p", "heron")
	s.eventually("the indexer should make a copy", func() bool { return vault.HasCopies(s.service.Dirs.Data, s.home) })
	s.eventually("the indexer should leave the index closed", func() bool { return !s.indexIsOpen() })

	s.past("claude", "", "/p", "egret")
	excerpt, err := api.HistoryRead.Call(s.ctx, s, api.ExcerptParams{SessionRef: api.SessionRef{ID: id}})
	if s.must(err); excerpt.Session.Title != "heron" || !s.indexIsOpen() {
		t.Errorf("it reads %+v", excerpt.Session)
	}
	s.awaitWord("egret", 1)
	s.service.follower.unused.Reset(0)
	s.eventually("the server should close the index", func() bool { return !s.indexIsOpen() })
}

func TestTheIndexerWaitsLongerWhileChangesGoOn(t *testing.T) {
	var x indexer
	var waits []time.Duration
	for range 6 {
		waits = append(waits, x.nextDelay(false)/time.Second)
		x.began = time.Now()
	}
	x.cost = time.Second
	waits = append(waits, x.nextDelay(false)/time.Second, x.nextDelay(true)/time.Second)
	if !slices.Equal(waits, []time.Duration{2, 4, 8, 16, 30, 30, 100, 2}) {
		t.Errorf("it waits %d seconds", waits)
	}
}

func TestARootWithCopiesIsNeverDropped(t *testing.T) {
	top := t.TempDir()
	settings := config.Default(builtin.Agents())
	t.Setenv("HOME", top)
	service := New(Options{Dirs: home.Under(top), Config: func() *config.Config { return settings }})
	first := paneRoot{Agent: "claude", Dir: filepath.Join(top, "root")}
	if err := atomicfile.Write(filepath.Join(service.Dirs.Data, "kept-1", first.Dir, "projects/p/a.jsonl.zst"), nil); err != nil {
		t.Fatal(err)
	}
	for i := range maxPaneRoots + 3 {
		dir := first.Dir + strings.Repeat("x", i)
		if err := os.Mkdir(dir, 0o700); err != nil {
			t.Fatal(err)
		}
		service.learnRoot(paneRoot{Agent: "claude", Dir: dir})
	}
	if roots := service.readPaneRoots().Roots; len(roots) != maxPaneRoots || roots[0] != first {
		t.Errorf("%d roots, from %v", len(roots), roots[0])
	}
}

func TestAViewThatAsksAgainAfterAChangeCausesNoSweep(t *testing.T) {
	f := newFollower(nil)
	f.announced = time.Now().Add(time.Minute) // However slow the test is, that is recent.
	if f.sweepIfStale(false); f.pending.sweep {
		t.Error("an echo of a change has asked for a sweep")
	}
	if f.sweepIfStale(true); !f.pending.sweep {
		t.Error("a keystroke has asked for none")
	}
}
