package review

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
)

// toggleViewed marks the file on show, and goes on to the next that has no mark.
func (r *review) toggleViewed() tea.Cmd {
	files := r.changedFiles()
	index := r.files.Index
	if index >= len(files) || r.page == nil || !isSameChange(r.page.file, files[index]) {
		return nil // A change that has not been on show cannot have been viewed.
	}
	save := r.setViewed(index, !files[index].Viewed)
	next := nextUnviewed(files, index)
	if next < 0 || !files[index].Viewed {
		return save
	}
	return tea.Batch(save, r.selectFile(next))
}

// nextUnviewed goes round at the end. It returns -1 if every file is viewed.
func nextUnviewed(files []api.ChangedFile, from int) int {
	for step := range files {
		if i := (from + 1 + step) % len(files); !files[i].Viewed {
			return i
		}
	}
	return -1
}

// setViewed shows the mark at once, and has it stored.
func (r *review) setViewed(index int, viewed bool) tea.Cmd {
	l := r.listing
	l.Files[index].Viewed = viewed
	params := api.ViewedParams{Pane: r.pane.ID, File: l.Files[index], Viewed: viewed}
	save := write(r, api.Viewed, params, func(_ api.Nothing, err error) tea.Cmd {
		mayLackMark := r.listing != l || r.listingJob.Busy()
		if err != nil || mayLackMark {
			return r.loadListing()
		}
		return nil
	})
	// One turn, or what is uncommitted, may leave out changes that nobody has read.
	coversAll := l.scope == everything || l.scope == sinceReview
	if !coversAll || slices.ContainsFunc(l.Files, func(file api.ChangedFile) bool { return !file.Viewed }) {
		return save
	}
	r.ctx.Toast("Every file is viewed. " + r.scopeName(sinceReview) + " now counts from here.")
	reviewed := api.ReviewedParams{Pane: r.pane.ID, Snapshot: l.Snapshot}
	return tea.Batch(save, write(r, api.Reviewed, reviewed, func(api.Nothing, error) tea.Cmd { return nil }))
}
