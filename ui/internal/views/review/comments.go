package review

import (
	"context"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/views/dialogs"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// A draft is the comment that is being typed. It has its own copy of its lines,
// so the diff may change beneath it.
type draft struct {
	isOpen  bool
	comment api.Comment
	field   widget.Field
}

func (r *review) loadComments() tea.Cmd {
	return write(r, api.Comments, api.PaneRef{Pane: r.pane.ID}, func(comments []api.Comment, err error) tea.Cmd {
		if err != nil {
			return nil
		}
		return r.show(r.listing, comments)
	})
}

// selectedComment returns the comment under the cursor, or nil.
func (r *review) selectedComment() *api.Comment {
	if r.page == nil || r.page.anchor != nil {
		return nil
	}
	return r.page.rowAt(r.page.cursor).comment
}

// beginComment edits the comment under the cursor, or starts one on the selected lines.
func (r *review) beginComment() tea.Cmd {
	switch existing := r.selectedComment(); {
	case existing != nil:
		r.openDraft(*existing)
	case r.page == nil:
	case r.pane.Agent == "":
		r.ctx.Toast("This pane has no agent to take a comment.")
	default:
		comment := api.Comment{Path: r.page.file.Path, Version: r.page.file.After.ID, Lines: r.page.selectedLines()}
		if r.draft.comment.ID == "" {
			comment.Text = r.draft.field.Value() // It was left with Esc, perhaps to pick other lines.
		}
		r.openDraft(comment)
	}
	return nil
}

func (r *review) openDraft(comment api.Comment) {
	r.draft = draft{isOpen: true, comment: comment, field: widget.Field{Multiline: true}}
	r.draft.field.SetValue(comment.Text)
}

func (r *review) typeComment(msg tea.Msg) tea.Cmd {
	switch widget.KeyName(msg) {
	case "esc":
		r.draft.isOpen = false
	case "enter":
		return r.saveDraft()
	default:
		r.draft.field.Update(msg)
	}
	return nil
}

// saveDraft stores the comment. One that was emptied is deleted.
func (r *review) saveDraft() tea.Cmd {
	comment := r.draft.comment
	comment.Text = strings.TrimSpace(r.draft.field.Value())
	r.draft = draft{}
	if r.page != nil {
		r.page.anchor = nil
	}
	if comment.ID == "" && comment.Text == "" {
		return nil
	}
	return r.saveComment(comment)
}

func (r *review) saveComment(comment api.Comment) tea.Cmd {
	params := api.CommentParams{Pane: r.pane.ID, Comment: comment}
	return write(r, api.SaveComment, params, func(comments []api.Comment, err error) tea.Cmd {
		if err == nil {
			return r.show(r.listing, comments)
		}
		if api.CodeOf(err) == api.CodeNotFound {
			comment.ID = "" // Another terminal has sent it, so the new text can only be a new comment.
		}
		if comment.Text != "" && !r.draft.isOpen {
			r.openDraft(comment)
		}
		return r.loadComments()
	})
}

func (r *review) deleteComment() tea.Cmd {
	const maxQuoteWidth = 160
	selected := r.selectedComment()
	if selected == nil {
		r.ctx.Toast("Move to a comment to delete it.")
		return nil
	}
	question := dialogs.Question{Title: "Delete this comment?", Reason: plain.Fit(selected.Text, maxQuoteWidth), Yes: "Delete it"}
	r.ctx.Open(dialogs.Confirm(r.ctx, question, func() tea.Cmd {
		return r.saveComment(api.Comment{ID: selected.ID})
	}))
	return nil
}

// sendComments also ends the review. It leaves it to the server to say that there
// are no comments, since one may be on its way there.
func (r *review) sendComments() tea.Cmd {
	pane := r.pane.ID
	reviewed := r.listing
	send := func(life context.Context) (wasSent bool, err error) {
		if _, err := api.SendComments.Call(life, r.ctx.Caller, api.PaneRef{Pane: pane}); err != nil {
			return false, err
		}
		if reviewed != nil && reviewed.Snapshot != "" {
			_, err = api.Reviewed.Call(life, r.ctx.Caller, api.ReviewedParams{Pane: pane, Snapshot: reviewed.Snapshot})
		}
		return true, err
	}
	return inOrder(r, send, func(wasSent bool, err error) tea.Cmd {
		if !wasSent {
			return nil
		}
		if err == nil {
			r.ctx.Toast("Sent the comments to " + chrome.Name(&r.pane) + " as one prompt.")
		}
		return r.loadComments()
	})
}
