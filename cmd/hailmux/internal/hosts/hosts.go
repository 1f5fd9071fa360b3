// Package hosts brings other machines' panes into this server. Each is reached
// through the user's own ssh, running `hailmux stdio` there, and stays the
// authority for its panes. Calls go one way: a host cannot call back.
//
//	hosts.go     the set of hosts, which follows the config
//	link.go      one host's connection, panes and events
//	ssh.go       starting ssh, and saying why it failed
//	jump.go      keeping the ssh to a jump host from being shared
//	forward.go   passing on a call that names a host
//	localise.go  what a host says, in our terms and within limits
//	mirror.go    a local terminal that follows a remote one
package hosts

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/sys/home"
)

// Set is the links to every host in the config. It is safe for concurrent use.
type Set struct {
	dirs    home.Dirs
	config  *config.Live
	events  *hookstore.Log
	changed func()
	opened  func(id string, asked api.Spec)
	running sync.WaitGroup

	mu     sync.Mutex
	links  map[string]*link
	closed bool
}

// New returns a set that is empty until Connect.
func New(dirs home.Dirs, settings *config.Live) *Set {
	return &Set{dirs: dirs, config: settings, links: map[string]*link{}}
}

// Connect starts the links. Known are the panes that the hosts had before; they
// are stale until their host answers. Changed must not block. Opened is told
// of each pane that a call from here has opened.
func (s *Set) Connect(known []api.Pane, events *hookstore.Log, changed func(), opened func(id string, asked api.Spec)) {
	s.events = events
	s.changed = changed
	s.opened = opened
	s.config.Subscribe(func() { s.applyConfig(nil) })
	s.applyConfig(known)
}

// applyConfig starts and stops links, so that there is one for each host in the config.
func (s *Set) applyConfig(known []api.Pane) {
	wanted := s.config.Get().Hosts
	defer s.changed()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return
	}
	for name, l := range s.links {
		if host, kept := wanted[name]; !kept || !reflect.DeepEqual(host, l.host) {
			l.stop()
			delete(s.links, name)
			known = append(known, l.describePanes()...) // The host's next link, if it has one, starts with them.
		}
	}
	for name, host := range wanted {
		if s.links[name] == nil {
			l := newLink(s, name, host, known)
			s.links[name] = l
			s.running.Go(l.run)
		}
	}
}

// Close ends every link and its ssh. The panes stay listed, so that they keep their places.
func (s *Set) Close() {
	s.mu.Lock()
	for _, l := range s.links {
		l.stop()
	}
	s.closed = true
	s.mu.Unlock()
	s.running.Wait()
}

func (s *Set) all() []*link {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.SortedFunc(maps.Values(s.links), func(a, b *link) int { return strings.Compare(a.name, b.name) })
}

func (s *Set) named(name string) *link {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.links[name]
}

// owner returns the link that "HOST:PANE" names, or nil.
func (s *Set) owner(ref string) *link {
	if name, _, qualified := strings.Cut(ref, ":"); qualified {
		return s.named(name)
	}
	return nil
}

// Panes describes every host's panes.
func (s *Set) Panes() []api.Pane {
	var panes []api.Pane
	for _, l := range s.all() {
		panes = append(panes, l.describePanes()...)
	}
	return panes
}

// Pane describes one of them.
func (s *Set) Pane(id string) (api.Pane, bool) {
	if l := s.owner(id); l != nil {
		return l.describePane(id)
	}
	return api.Pane{}, false
}

// Screen returns the terminal that follows a pane while it is on show, or nil.
func (s *Set) Screen(id string) *engine.Terminal {
	l := s.owner(id)
	if l == nil {
		return nil
	}
	m := l.mirrorOf(id)
	if m == nil {
		return nil
	}
	return m.term
}

// Input passes a person's input on, or refuses it while the link is down.
func (s *Set) Input(id string, in engine.Input) error {
	if term := s.Screen(id); term != nil {
		return term.Input(in)
	}
	return api.Errorf(api.CodeNotFound, "pane %s is gone", id)
}

// Show says which panes are on show, by id. Only those stream their output.
func (s *Set) Show(shown map[string]api.ShowParams) {
	for _, l := range s.all() {
		l.show(shown)
	}
}

// Callers returns the hosts that are connected, by name.
func (s *Set) Callers() map[string]api.Caller {
	callers := map[string]api.Caller{}
	for _, l := range s.all() {
		if conn, err := l.connection(); err == nil {
			callers[l.name] = checked{conn}
		}
	}
	return callers
}

// Register handles the call that lists the hosts, and forwards those that name one.
func (s *Set) Register(mux *api.Mux) {
	mux.Forward = s.forward
	api.Hosts.Handle(mux, func(context.Context, api.Nothing) ([]api.Host, error) {
		described := []api.Host{}
		for _, l := range s.all() {
			described = append(described, l.describe())
		}
		return described, nil
	})
}
