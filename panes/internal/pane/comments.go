package pane

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes/internal/comments"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// CommentsDir is the folder of the panes' comments, which are named by their ids.
func (s *Shared) CommentsDir() string { return filepath.Join(s.Dirs.State, "comments") }

func (s *Shared) commentsOf(pane string) *comments.File {
	return comments.At(filepath.Join(s.CommentsDir(), pane))
}

// Comments lists the comments that have not been sent.
func (p *Pane) Comments(context.Context, api.PaneRef) ([]api.Comment, error) {
	return p.comments.List()
}

// SaveComment adds, changes or deletes a comment.
func (p *Pane) SaveComment(_ context.Context, params api.CommentParams) ([]api.Comment, error) {
	return p.comments.Save(params.Comment, p.Snapshot().Record.Session.ID)
}

// SendComments queues all the comments as one prompt.
func (p *Pane) SendComments(ctx context.Context, _ api.PaneRef) (sent api.Turn, err error) {
	err = p.comments.Send(func(prompt string) (err error) {
		sent, err = p.SendToAgent(ctx, api.SendParams{Text: prompt})
		return err
	})
	return sent, err
}

// eraseComments also drops those from before the pane's session was known.
func eraseComments(file *comments.File, record store.Pane, erasures []api.Erasure) error {
	return file.Erase(func(session string) bool {
		return slices.ContainsFunc(erasures, func(e api.Erasure) bool {
			return session == e.Session || session == "" && record.HasHeld(e.Session)
		})
	})
}
