package history

import (
	"context"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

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

// roots returns every folder of transcripts, by agent. It needs s.mu.
func (s *Service) roots(configured map[string][]string) map[string][]string {
	if s.learnt == nil {
		s.learnt = s.readPaneRoots()
	}
	roots := vault.DefaultRoots(s.Config().Agents, os.Getenv)
	for name, dirs := range configured {
		roots[name] = append(roots[name], dirs...)
	}
	for _, root := range s.learnt.Roots {
		roots[root.Agent] = append(roots[root.Agent], root.Dir)
	}
	return roots
}

func (s *Service) readPaneRoots() *paneRoots {
	var stored paneRoots
	if err := s.paneRootsFile().Read(&stored); err != nil {
		return &paneRoots{} // They are learnt again from the next panes.
	}
	return &stored
}

// followPanes looks at a pane's transcript whenever its agent has done
// something. That finds new roots, and changes that give no file event.
func (s *Service) followPanes(ctx context.Context) {
	seen := map[string]fs.FileInfo{} // each pane's transcript, as it last was
	err := api.Events.Each(ctx, s.Server, api.EventsParams{Snapshot: true, Follow: true}, func(event api.Event) error {
		for _, pane := range event.Panes {
			s.lookAtTranscript(pane, seen)
		}
		s.followHostErasure(ctx, event)
		if event.Pane == "" || event.Host != "" {
			return nil
		}
		pane, err := api.Get.Call(ctx, s.Server, api.PaneRef{Pane: string(event.Pane)})
		if hasClosed := err != nil; hasClosed {
			delete(seen, string(event.Pane))
		} else {
			s.lookAtTranscript(pane, seen)
		}
		return nil
	})
	if ctx.Err() == nil {
		slog.Warn("history does not follow the panes", "err", err)
	}
}

func (s *Service) lookAtTranscript(pane api.Pane, seen map[string]fs.FileInfo) {
	if hasTranscript := s.learnRootOf(pane); !hasTranscript {
		return
	}
	path := string(pane.Transcript)
	before := seen[pane.ID]
	now, _ := os.Stat(path) // It is nil for a transcript that is yet to be written, or that is in a store.
	seen[pane.ID] = now
	isSameFile := os.SameFile(before, now)
	if isSameFile && now.Size() == before.Size() && now.ModTime().Equal(before.ModTime()) {
		return
	}
	isNew := now != nil && !isSameFile
	s.follower.request(func(w *work) {
		w.files = append(w.files, path)
		// If its agent deletes a session that history never saw, nothing erases it from the panes.
		w.urgent = w.urgent || isNew
	})
}

// learnRootOf returns false for a pane that has no transcript on this machine.
func (s *Service) learnRootOf(pane api.Pane) bool {
	a := s.Config().Agents.Named(string(pane.Agent))
	if a == nil || pane.Host != "" || pane.Transcript == "" {
		return false
	}
	s.learnRoot(paneRoot{Agent: a.Name, Dir: a.Transcripts.RootOf(string(pane.Transcript))})
	return true
}

// learnRoot remembers a root, if it is new.
func (s *Service) learnRoot(root paneRoot) {
	info, err := os.Stat(root.Dir)
	if err != nil {
		return
	}
	isSame := func(known string) bool {
		other, err := os.Stat(known)
		return err == nil && os.SameFile(info, other)
	}
	configured := s.Config().Vault.Roots
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.ContainsFunc(s.roots(configured)[root.Agent], isSame) {
		return
	}
	s.learnt.Roots = append(s.learnt.Roots, root)
	if len(s.learnt.Roots) > maxPaneRoots {
		// A root's copies are found only through it, so the oldest with none goes.
		hasNoCopies := func(r paneRoot) bool { return r != root && !vault.HasCopies(s.Dirs.Data, r.Dir) }
		if i := slices.IndexFunc(s.learnt.Roots, hasNoCopies); i >= 0 {
			s.learnt.Roots = slices.Delete(s.learnt.Roots, i, i+1)
		}
	}
	if err := s.paneRootsFile().Write(s.learnt); err != nil {
		slog.Warn("commands will not find a pane's transcripts", "root", root.Dir, "err", err)
	}
}

// StoreAgain writes what the server still knows of a data folder that was deleted,
// and has the transcripts copied again.
func (s *Service) StoreAgain() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.learnt != nil && len(s.learnt.Roots) > 0 {
		if err := s.paneRootsFile().Write(s.learnt); err != nil {
			slog.Warn("commands will not find the panes' transcripts", "err", err)
		}
	}
	s.follower.changed(nil)
}
