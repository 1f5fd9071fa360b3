// Package dialogs holds the small views.
//
//	confirm.go   a few choices under a reason, which most of the others are built on
//	question.go  a choice between yes and cancel, perhaps after a check
//	guess.go     whether a key was meant, on a layout where its place is a guess
//	ask.go       one line of text, such as a name
//	close.go     closing a pane, and removing its worktree
//	closetab.go  closing a tab
//	restart.go   restarting a pane, and what that or a close would cut short
//	keep.go      keeping one attempt and removing the others
//	session.go   deleting a session
//	prompt.go    one prompt to several agents; extras.go has its images, time and steering
//	queue.go     a pane's queued prompts
//	model.go     switching a model
//	trust.go     trusting a project's commands
//	up.go        opening and saving a project's panes
package dialogs

import (
	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/ui/internal/widget"
)

const dialogWidth = 64

// clickedItem returns the item that msg clicks, of a list that starts on a line of the page.
func clickedItem(msg tea.Msg, list *widget.List, firstLine int) (index int, found bool) {
	click, ok := msg.(tea.MouseClickMsg)
	if !ok {
		return 0, false
	}
	return list.ItemAt(click.Y - firstLine)
}
