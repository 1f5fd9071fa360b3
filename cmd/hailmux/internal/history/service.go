// Package history joins the vault to the rest of hailmux: the config, the open
// panes and other machines. A command uses a [Service] by itself; the server
// also registers it for calls, and runs it to follow the transcripts.
//
//	service.go  searching, reading and marking
//	resume.go   continuing a session, and putting its kept copy back
//	handoff.go  finding one for another agent to take over
//	fork.go     forking one as it was before a prompt
//	erase.go    forgetting and deleting, in all that hailmux stores
//	hosts.go    asking other machines, and merging their answers
//	follow.go   the server's loop: watching, syncing, and starting the indexer
//	news.go     what the views are told of that: changes, progress and warnings
//	roots.go    where transcripts are, and learning more from the panes
//	indexer.go  the process that indexes and keeps copies for the server
package history

import (
	"cmp"
	"context"
	"io"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/sys/atomicfile"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/vault"
)

// listPanesTimeout is how long a stalled server can delay a search.
const listPanesTimeout = 2 * time.Second

// Options connect a service.
type Options struct {
	Dirs   home.Dirs
	Config func() *config.Config
	// ConfigErr, if set, says what is wrong with the config's file. Config is then
	// the last good one, or else the defaults.
	ConfigErr func() error
	// EraseRuns erases sessions of a host, or of this machine, from what `run` stores.
	EraseRuns func(ctx context.Context, dirs home.Dirs, agents agent.Registry, host string, erasures []api.Erasure) error
	// Server lists and opens panes. It is nil if none runs.
	Server api.Caller
	// Hosts returns the connected machines by name. Without it, Server is asked about them.
	Hosts func() map[string]api.Caller
	// Progress is told how catching up goes.
	Progress func(api.IndexProgress)
}

// Service is safe for concurrent use. It opens nothing until it is used.
type Service struct {
	Options
	follower *follower // in the server only
	remote   hostAnswers

	mu sync.Mutex
	// configured is set once the user's config has loaded.
	configured bool
	learnt     *paneRoots    // nil until it is first needed
	opened     vault.Options // those of vault
	vault      *vault.Vault
}

// New returns a service.
func New(options Options) *Service {
	return &Service{Options: options, configured: options.configLoads()}
}

func (o Options) configLoads() bool { return o.ConfigErr == nil || o.ConfigErr() == nil }

// Register makes the service answer the calls. [Service.Run] must follow.
func (s *Service) Register(mux *api.Mux) {
	s.follower = newFollower(s)
	s.remote.onArrival = s.follower.announce
	api.HistorySearch.Handle(mux, s.Search)
	api.HistoryRead.Handle(mux, s.Read)
	api.HistoryArchive.Handle(mux, s.Archive)
	api.HistoryForget.Handle(mux, s.Forget)
	api.HistoryDelete.Handle(mux, s.Delete)
	api.HistoryScripted.Handle(mux, s.MarkScripted)
	api.HistoryResume.Handle(mux, s.Resume)
	api.HistoryFork.Handle(mux, s.Fork)
	api.HistoryPlanFork.Handle(mux, s.PlanFork)
	api.HistoryChanges.Handle(mux, s.follower.subscribe)
	api.HistoryExport.Handle(mux, func(ctx context.Context, p api.ExportParams, send func(string) error) error {
		return s.Export(ctx, p, &pieceWriter{send: send})
	})
}

// vaultSettings returns the config's settings, but with no copies until the user's config has
// loaded. The defaults may keep what the user wants no copy of, or trim what the user has room for.
func (s *Service) vaultSettings() config.Vault {
	// This is asked first, so that a config which loads just now is not taken for the defaults.
	loads := s.configLoads()
	settings := s.Config().Vault
	s.mu.Lock()
	defer s.mu.Unlock()
	s.configured = s.configured || loads
	settings.KeepCopies = settings.KeepCopies && s.configured
	return settings
}

// Vault returns the vault that the config now asks for.
func (s *Service) Vault() *vault.Vault {
	settings := s.vaultSettings()
	s.mu.Lock()
	defer s.mu.Unlock()
	options := vault.Options{Agents: s.Config().Agents, Cache: s.Dirs.Cache, Data: s.Dirs.Data, Roots: s.roots(settings.Roots), Quick: s.follower != nil}
	if settings.KeepCopies {
		options.KeepLimit = settings.MaxSize
	}
	if s.vault == nil {
		s.vault = vault.Open(options)
	} else if !reflect.DeepEqual(options, s.opened) {
		s.vault = s.vault.Reopen(options)
		s.follower.changed(nil)
	}
	s.opened = options
	return s.vault
}

// Close releases the index, until it is next used.
func (s *Service) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.vault == nil {
		return nil
	}
	return s.vault.Close()
}

// CatchUp brings the index up to date. In the server it leaves a large backlog
// to the indexer, but for the session whose id begins with first.
func (s *Service) CatchUp(ctx context.Context, first string) (api.IndexProgress, error) {
	if s.follower != nil {
		defer s.follower.unused.Reset(releaseDelay)
		return s.follower.sync(ctx, vault.SyncOptions{First: first})
	}
	progress, err := s.Vault().Sync(ctx, vault.SyncOptions{Progress: s.Progress})
	if err == nil {
		_ = s.finishErasing(ctx) // It is tried again each time, and Health reports a failure.
	}
	return progress, err
}

// Search implements the call [api.HistorySearch].
func (s *Service) Search(ctx context.Context, p api.SearchParams) (api.SearchResults, error) {
	// The hosts work on it while this machine does.
	addHosts := s.askHosts(ctx, p)
	results := api.SearchResults{Page: api.EmptyPage()}
	if p.Scope != api.ScopeHosts {
		var err error
		if results, err = s.searchHere(ctx, p.Query); err != nil {
			return results, err
		}
	}
	addHosts(&results)
	return results, ctx.Err()
}

func (s *Service) searchHere(ctx context.Context, query api.Query) (api.SearchResults, error) {
	var warnings []string
	progress, err := s.prepareSearch(ctx, query)
	if atomicfile.IsDiskFull(err) && progress.Done > 0 {
		warnings = append(warnings, "the disk is full, so what was said since the last sync is not searched; make room, and nothing is lost")
	} else if err != nil {
		return api.SearchResults{}, err
	}
	page, err := s.Vault().Search(ctx, query)
	if err != nil {
		return api.SearchResults{}, err
	}
	if listed := page.Listed(); len(listed) > 0 {
		panes := s.listPanes(ctx)
		for i := range listed {
			listed[i].Pane = paneWith(panes, listed[i])
		}
	}
	return api.SearchResults{Page: page, Progress: progress, Warnings: append(warnings, s.follower.warnings()...)}, nil
}

// prepareSearch catches up, but does not keep a person who is typing waiting for it.
func (s *Service) prepareSearch(ctx context.Context, query api.Query) (api.IndexProgress, error) {
	if query.Typing && s.follower != nil {
		s.follower.serveView(ctx, query.Hurry)
		return s.follower.currentProgress(), nil
	}
	return s.CatchUp(ctx, "")
}

// listPanes returns nothing if the server cannot be asked, since history works without it.
func (s *Service) listPanes(ctx context.Context) []api.Pane {
	if s.Server == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, listPanesTimeout)
	defer cancel()
	panes, _ := api.List.Call(ctx, s.Server, api.Nothing{})
	return panes
}

// paneWith returns the id of the newest pane on this machine that has a session open, or "".
func paneWith(panes []api.Pane, session api.Session) api.NullString {
	for _, p := range slices.Backward(panes) {
		same := string(p.Agent) == session.Agent && string(p.SessionID) == session.ID
		if same && p.Host == "" && p.State != api.StateExited {
			return api.NullString(p.ID)
		}
	}
	return ""
}

func vaultRef(r api.SessionRef) vault.Ref { return vault.Ref{Agent: r.Agent, ID: r.ID} }

// Read implements the call [api.HistoryRead].
func (s *Service) Read(ctx context.Context, p api.ExcerptParams) (api.Excerpt, error) {
	// The watcher keeps the server's index fresh enough to turn a page.
	if s.follower != nil && s.follower.serveView(ctx, false) {
		if excerpt, err := s.read(ctx, p); err == nil {
			return excerpt, nil
		}
	}
	if _, err := s.CatchUp(ctx, p.ID); err != nil {
		return api.Excerpt{}, err
	}
	return s.read(ctx, p)
}

func (s *Service) read(ctx context.Context, p api.ExcerptParams) (api.Excerpt, error) {
	excerpt, err := s.Vault().Read(ctx, vaultRef(p.SessionRef), p.Window)
	if err != nil {
		return excerpt, err
	}
	excerpt.Session.Pane = paneWith(s.listPanes(ctx), excerpt.Session)
	return excerpt, nil
}

// Export writes what the call [api.HistoryExport] sends.
func (s *Service) Export(ctx context.Context, p api.ExportParams, w io.Writer) error {
	if _, err := s.CatchUp(ctx, p.ID); err != nil {
		return err
	}
	return s.Vault().Export(ctx, w, vaultRef(p.SessionRef), cmp.Or(p.Format, "markdown"), p.All)
}

// pieceWriter sends what is written to it, never cutting a character in two.
// It holds back what follows the last ASCII byte. A document ends in a line
// break, so nothing is left over.
type pieceWriter struct {
	send func(string) error
	held string
}

func (w *pieceWriter) Write(data []byte) (int, error) {
	text := w.held + string(data)
	whole := strings.LastIndexFunc(text, func(r rune) bool { return r < utf8.RuneSelf }) + 1
	w.held = text[whole:]
	return len(data), w.send(text[:whole])
}

// Archive implements the call [api.HistoryArchive].
func (s *Service) Archive(ctx context.Context, p api.ArchiveParams) (api.Nothing, error) {
	return s.change(ctx, p.SessionRef, func(v *vault.Vault) error { return v.Archive(ctx, vaultRef(p.SessionRef), p.Archived) })
}

func (s *Service) change(ctx context.Context, ref api.SessionRef, do func(*vault.Vault) error) (api.Nothing, error) {
	if _, err := s.CatchUp(ctx, ref.ID); err != nil {
		return api.Nothing{}, err
	}
	defer s.follower.announce()
	return api.Nothing{}, do(s.Vault())
}

// MarkScripted implements the call [api.HistoryScripted].
func (s *Service) MarkScripted(ctx context.Context, ref api.SessionRef) (api.Nothing, error) {
	if ref.Agent == "" || ref.ID == "" {
		return api.Nothing{}, api.Errorf(api.CodeUsage, "%s needs an agent and a session's whole id", api.HistoryScripted.Name)
	}
	defer s.follower.announce()
	return api.Nothing{}, s.Vault().MarkScripted(ctx, ref.Agent, ref.ID)
}

// Health catches up, and reports on the index and the kept copies.
func (s *Service) Health(ctx context.Context) (vault.Health, error) {
	if _, err := s.CatchUp(ctx, ""); err != nil {
		return vault.Health{}, err
	}
	health, err := s.Vault().Health(ctx)
	if unfinished := s.finishErasing(ctx); unfinished != nil && health.Problem == "" {
		health.Problem = api.NullString(unfinished.Error())
	}
	return health, err
}
