package review

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget/diff"
)

// A patch of many changes takes longer to pass through a call than a person
// should wait, so its first lines are read and shown ahead of it.
const (
	manyChanges  = 1000
	previewLines = 300
	allLines     = 0
)

// loadPatch puts the selected file on show. The one before stays until it is read.
func (r *review) loadPatch() tea.Cmd {
	r.patchJob.Stop()
	file := r.file(r.files.Index)
	if file.Path == "" {
		r.page = nil
		return nil
	}
	if r.page != nil && r.page.failure == nil && !r.page.isPreview && isSameChange(r.page.file, file) {
		r.page.file = file
		return nil
	}
	params := api.DiffParams{Pane: r.pane.ID, File: file, Limit: allLines}
	isOnShow := r.page != nil && r.page.file.Path == file.Path
	if file.Added+file.Removed > manyChanges && !isOnShow {
		params.Limit = previewLines
	}
	read := func(life context.Context) (*page, error) { return readPage(life, r.ctx.Caller, params), nil }
	return views.Start(r.ctx, r, &r.patchJob, read, func(p *page, _ error) tea.Cmd {
		r.turnTo(p)
		if p.isPreview {
			return r.loadPatch()
		}
		return nil
	})
}

// readPage runs away from Update.
func readPage(life context.Context, server api.Caller, params api.DiffParams) *page {
	if !isChanged(params.File) || params.File.Binary {
		return newPage(params.File, api.Patch{}, nil)
	}
	patch, err := api.PaneDiff.Call(life, server, params)
	p := newPage(params.File, patch, err)
	p.isPreview = params.Limit != allLines && patch.Cut
	return p
}

func (r *review) turnTo(p *page) {
	p.setComments(r.comments)
	if r.page != nil {
		p.follow(r.page)
	}
	r.page = p
	r.press = nil
}

// colour has the next block of lines near the cursor coloured. Its result is a
// message, so this comes round again until two screens each way are done.
func (r *review) colour() tea.Cmd {
	if r.page == nil || r.colourJob.Busy() {
		return nil
	}
	d := r.page.diff
	block, found := d.Uncoloured(r.page.cursor.line, r.split.Detail.Dx(), 2*r.split.Detail.Dy())
	if !found {
		return nil
	}
	work := func(context.Context) (diff.Colours, error) { return d.Colour(block), nil }
	return views.Start(r.ctx, r, &r.colourJob, work, func(colours diff.Colours, _ error) tea.Cmd {
		d.Keep(colours)
		return nil
	})
}
