package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/dialogs"
	"github.com/hailmux/hailmux/ui/internal/widget/diff"
	"github.com/hailmux/hailmux/ui/internal/widget/prose"
)

const redoAdvice = "R brings it all back."

// askToUndo asks first, as askToRevert does, since a stray letter must not change a file.
func (r *review) askToUndo() tea.Cmd {
	turn := r.shownTurn()
	switch {
	case turn == nil && r.scope != oneTurn:
		r.ctx.Toast("This is the latest turn. Press u again to undo it.")
		return r.setScope(oneTurn)
	case turn == nil:
		return nil
	case turn.Running:
		r.ctx.Toast("This turn is still running. Wait for it, or interrupt it.")
		return nil
	case turn.Undone:
		r.ctx.Toast("This turn is undone already.")
		return nil
	}
	name := fmt.Sprint("turn ", r.listing.turn+1)
	params := api.UndoParams{Pane: r.pane.ID, Turn: turn.ID}
	reason := "This puts back " + plain.Count(len(r.listing.Files), "file") + ", and keeps later edits."
	if doubts := r.doubtsAbout(turn); len(doubts) > 0 {
		params.Force = true
		reason = strings.Join(doubts, " ") + " All that is on show is undone, and later edits to the same lines are set aside."
	}
	r.ctx.Open(r.undoQuestion(name, reason, params))
	return nil
}

// undoQuestion gives way to one that says what it costs, if the undo needs force.
func (r *review) undoQuestion(name, reason string, params api.UndoParams) views.View {
	withForce := func(refusal error) views.View {
		if params.Force || !yieldsToForce(refusal) {
			return nil
		}
		forced := params
		forced.Force = true
		return r.undoQuestion(name, costOfForcing(refusal), forced)
	}
	question := dialogs.Question{
		Title:   "Undo " + name + "?",
		Reason:  reason + " " + redoAdvice,
		Yes:     "Undo it",
		Check:   dialogs.CheckBy(r.ctx, api.CanUndo, params),
		Instead: withForce,
	}
	if params.Force { // The keys that confirm a plain undo may be on their way.
		question.Yes = "Undo it anyway"
		question.Key = "a"
		question.IsRisky = true
	}
	// The undo may be refused all the same, if the answer came before the check or a file has changed since.
	return dialogs.Confirm(r.ctx, question, func() tea.Cmd {
		return restore(r, api.Undo, params, params.Force, withForce, func(restored api.Restored, err error) tea.Cmd {
			return r.afterRestore("Undid "+name+" in", restored, err)
		})
	})
}

// yieldsToForce reports whether a refusal names files that a forced undo or redo would go over.
func yieldsToForce(refusal error) bool { return len(api.FilesOf(refusal)) > 0 }

// restore is [write] for an undo or a redo. A refusal that yields to force is
// no failure: it opens the question that offerForce returns.
func restore[P any](r *review, method api.Method[P, api.Restored], params P, isForced bool,
	offerForce func(refusal error) views.View, done func(api.Restored, error) tea.Cmd,
) tea.Cmd {
	var refusal error
	work := func(life context.Context) (api.Restored, error) {
		restored, err := method.Call(life, r.ctx.Caller, params)
		if !isForced && yieldsToForce(err) {
			refusal = err
			return restored, nil
		}
		return restored, err
	}
	return inOrder(r, work, func(restored api.Restored, err error) tea.Cmd {
		if refusal != nil {
			r.ctx.Open(offerForce(refusal))
			return nil
		}
		return done(restored, err)
	})
}

// costOfForcing words the refusal of an undo or a redo anew, since its own text is for the command line.
func costOfForcing(refusal error) string {
	files := plain.List(api.FilesOf(refusal))
	if api.CodeOf(refusal) == api.CodeConflict {
		return files + " changed since, and cannot be merged. To go on sets those later edits aside."
	}
	return files + " is older than the turn, which may have moved the only copy here. To go on removes it."
}

func (r *review) askToRevert() tea.Cmd {
	if r.page == nil || r.page.hunk() < 0 {
		r.ctx.Toast("Move to a changed line to revert its hunk.")
		return nil
	}
	params := api.RevertParams{Pane: r.pane.ID, File: r.page.file, Hunk: r.page.hunk()}
	changed := slices.DeleteFunc(slices.Clone(r.page.hunkLines()), func(line api.PatchLine) bool { return !isChange(line) })
	added := len(withoutRemoved(changed))
	reason := fmt.Sprintf("In %s, at %s, this takes out %s and puts back %d. %s",
		plain.Line(params.File.Path), nameLines(changed), plain.Count(added, "line"), len(changed)-added, redoAdvice)
	if r.page.isCut && params.Hunk == r.page.hunkAt(len(r.page.diff.Lines)-1) {
		reason = "This hunk may go on past what is shown, and all of it is reverted. " + redoAdvice
	}
	detail := func(width int) []string { return prose.Diff(r.ctx.Styles, quoteChanges(changed), width) }
	question := dialogs.Question{Title: "Revert this hunk?", Reason: reason, Yes: "Revert it", Detail: detail}
	question.Check = dialogs.CheckBy(r.ctx, api.CanRevert, params)
	r.ctx.Open(dialogs.Confirm(r.ctx, question, func() tea.Cmd {
		return write(r, api.Revert, params, func(restored api.Restored, err error) tea.Cmd {
			return r.afterRestore("Reverted a hunk of", restored, err)
		})
	}))
	return nil
}

// quoteChanges gives enough of a hunk to know it by, since the question covers the diff.
func quoteChanges(lines []api.PatchLine) string {
	const maxBytes = 8 << 10
	var quoted strings.Builder
	for i, line := range lines {
		if quoted.Len() > maxBytes {
			quoted.WriteString("and " + plain.Count(len(lines)-i, "more line"))
			break
		}
		quoted.WriteString(line.Kind + " " + line.Text + "\n")
	}
	return quoted.String()
}

// hunkLines returns the lines of the hunk that the cursor is in.
func (p *page) hunkLines() []api.PatchLine {
	lines := p.diff.Lines
	start := p.cursor.line
	for lines[start].Kind != diff.Heading {
		start--
	}
	end := start + 1
	for end < len(lines) && lines[end].Kind != diff.Heading {
		end++
	}
	return lines[start:end]
}

// redo reverses the last undo or revert, whichever turn is on show.
func (r *review) redo(force bool) tea.Cmd {
	offerForce := func(refusal error) views.View {
		reason := "Nothing was redone: " + costOfForcing(refusal) + " " + redoAdvice
		question := dialogs.Question{Title: "Redo it?", Reason: reason, Yes: "Redo it anyway"}
		return dialogs.Confirm(r.ctx, question, func() tea.Cmd { return r.redo(true) })
	}
	params := api.RedoParams{Pane: r.pane.ID, Force: force}
	return restore(r, api.Redo, params, force, offerForce, func(restored api.Restored, err error) tea.Cmd {
		if r.scope == oneTurn && restored.Turn != "" {
			r.turnID = string(restored.Turn)
		}
		return r.afterRestore("Brought back the changes to", restored, err)
	})
}

func (r *review) afterRestore(did string, restored api.Restored, err error) tea.Cmd {
	if err != nil {
		return r.loadListing()
	}
	text := did + " " + plain.List(restored.Files) + "."
	if len(restored.Files) == 0 {
		text = "The files were that way already."
	}
	if len(restored.Forced) > 0 {
		text += " Later edits to " + plain.List(restored.Forced) + " were set aside."
	}
	if len(restored.Left) > 0 {
		text += " No snapshot holds " + plain.List(restored.Left) + ", so that stays."
	}
	r.ctx.Toast(text)
	return r.loadListing()
}
