package history

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/versioned"
	"github.com/hailmux/hailmux/vault"
)

const (
	paneRootsVersion = 1
	maxPaneRoots     = 64
)

// paneRoots is the roots that panes have written transcripts to, and that the
// server's environment and the config did not name. The oldest is first.
type paneRoots struct {
	Roots []paneRoot `json:"roots"`
}

type paneRoot struct {
	Agent string `json:"agent"`
	Dir   string `json:"dir"`
}

func (s *Service) paneRootsFile() versioned.File {
	return versioned.File{Path: filepath.Join(s.Dirs.Data, "roots.json"), Version: paneRootsVersion}
}

// roots needs s.mu.
func (s *Service) roots(configured map[string][]string) map[string][]string {
	if s.met == nil {
		// What cannot be read is learnt again from the next pane.
		s.met = &paneRoots{}
		if s.paneRootsFile().Read(s.met) != nil {
			s.met = &paneRoots{}
		}
	}
	roots := vault.DefaultRoots(s.Config().Agents, os.Getenv)
	for name, dirs := range configured {
		roots[name] = append(roots[name], dirs...)
	}
	for _, root := range s.met.Roots {
		roots[root.Agent] = append(roots[root.Agent], root.Dir)
	}
	return roots
}

// followPanes looks at a pane's transcript whenever its agent has done
// something. That finds new roots, and changes that give no file event.
func (s *Service) followPanes(ctx context.Context) {
	err := api.Events.Each(ctx, s.Server, api.EventsParams{Snapshot: true, Follow: true}, func(event api.Event) error {
		panes := event.Panes
		if event.Pane != "" && event.Host == "" {
			pane, _ := api.Get.Call(ctx, s.Server, api.PaneRef{Pane: string(event.Pane)}) // it may have closed
			panes = []api.Pane{pane}
		}
		for _, pane := range panes {
			if a := s.Config().Agents.Named(string(pane.Agent)); a != nil && pane.Host == "" && pane.Transcript != "" {
				s.meet(a, string(pane.Transcript))
				s.follower.changed([]string{string(pane.Transcript)})
			}
		}
		return nil
	})
	if ctx.Err() == nil {
		slog.Warn("history does not follow the panes", "err", err)
	}
}

// meet remembers the root that holds a transcript, if it is new.
func (s *Service) meet(a *agent.Agent, transcript string) {
	dir, configured := a.Transcripts.RootOf(transcript), s.Config().Vault.Roots
	info, err := os.Stat(dir)
	if err != nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.ContainsFunc(s.roots(configured)[a.Name], func(known string) bool {
		other, err := os.Stat(known)
		return err == nil && os.SameFile(info, other)
	}) {
		return
	}
	s.met.Roots = append(s.met.Roots[max(len(s.met.Roots)+1-maxPaneRoots, 0):], paneRoot{a.Name, dir})
	if err := s.paneRootsFile().Write(s.met); err != nil {
		slog.Warn("commands will not find a pane's transcripts", "root", dir, "err", err)
	}
}
