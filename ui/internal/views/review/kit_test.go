package review

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views/viewtest"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

var agentPane = api.Pane{ID: "p1", Name: "cache", Agent: "claude"}

// A rig is the review over a stand-in for the server, which notes the calls that change something.
type rig struct {
	*viewtest.Rig
	t        testing.TB
	files    []api.ChangedFile
	patches  map[string][]api.PatchLine
	turns    []api.ChangedTurn
	comments []api.Comment
	asked    api.ChangesParams // for the last listing
	calls    []string
	refusal  error // of the next call that changes something
}

func newRig(t testing.TB) *rig {
	r := &rig{Rig: viewtest.New(t, agentPane), t: t, patches: map[string][]api.PatchLine{}}
	r.Width = 78
	r.Height = 20
	answer(r, api.PaneChanges, func(p api.ChangesParams) api.Changes {
		r.asked = p
		return api.Changes{Top: "/api", Since: p.Since, Snapshot: "snap", Files: slices.Clone(r.files)}
	})
	answer(r, api.PaneDiff, func(p api.DiffParams) api.Patch {
		lines := r.patches[p.File.Path]
		if 0 < p.Limit && p.Limit < len(lines) {
			return api.Patch{Lines: lines[:p.Limit], Cut: true}
		}
		return api.Patch{Lines: lines}
	})
	answer(r, api.ChangedTurns, func(api.PaneRef) []api.ChangedTurn { return r.turns })
	answer(r, api.Comments, func(api.PaneRef) []api.Comment { return slices.Clone(r.comments) })
	change(r, api.SaveComment, func(p api.CommentParams) ([]api.Comment, string) {
		return r.save(p.Comment), "save " + p.Comment.Text
	})
	change(r, api.SendComments, func(api.PaneRef) (api.Turn, string) {
		call := fmt.Sprint("send ", len(r.comments))
		r.comments = nil
		return api.Turn{}, call
	})
	change(r, api.Viewed, func(p api.ViewedParams) (api.Nothing, string) {
		return api.Nothing{}, fmt.Sprint("viewed ", p.File.Path, " ", p.Viewed)
	})
	change(r, api.Reviewed, func(p api.ReviewedParams) (api.Nothing, string) { return api.Nothing{}, "reviewed " + p.Snapshot })
	change(r, api.Undo, func(p api.UndoParams) (api.Restored, string) {
		return api.Restored{Files: []string{"a.go"}}, fmt.Sprint("undo ", p.Turn, " force ", p.Force)
	})
	change(r, api.Redo, func(p api.RedoParams) (api.Restored, string) {
		return api.Restored{}, fmt.Sprint("redo force ", p.Force)
	})
	change(r, api.Revert, func(p api.RevertParams) (api.Restored, string) {
		return api.Restored{}, fmt.Sprint("revert ", p.File.Path, " ", p.File.After.ID, " ", p.Hunk)
	})
	return r
}

func answer[P, R any](r *rig, method api.Method[P, R], handle func(P) R) {
	method.Handle(&r.Mux, func(_ context.Context, params P) (R, error) { return handle(params), nil })
}

func change[P, R any](r *rig, method api.Method[P, R], handle func(P) (R, string)) {
	method.Handle(&r.Mux, func(ctx context.Context, params P) (result R, err error) {
		if ctx.Err() != nil {
			return result, ctx.Err()
		}
		if err = r.refusal; err != nil {
			r.refusal = nil
			return result, err
		}
		result, call := handle(params)
		r.calls = append(r.calls, call)
		return result, nil
	})
}

func (r *rig) save(comment api.Comment) []api.Comment {
	switch i := slices.IndexFunc(r.comments, func(c api.Comment) bool { return c.ID == comment.ID }); {
	case i < 0:
		comment.ID = fmt.Sprint("c", len(r.calls))
		r.comments = append(r.comments, comment)
	case comment.Text == "":
		r.comments = slices.Delete(r.comments, i, i+1)
	default:
		r.comments[i].Text = comment.Text
	}
	return slices.Clone(r.comments)
}

// write gives a file a new version, whose patch has these lines, each after its kind. "@7" starts a hunk at line 7.
func (r *rig) write(path string, lines ...string) {
	var patch []api.PatchLine
	var before, after int
	for _, text := range lines {
		line := api.PatchLine{Kind: text[:1], Number: after, Text: text[1:]}
		switch line.Kind {
		case "@":
			_, _ = fmt.Sscan(line.Text, &after) // A heading of other words keeps the count.
			before = after
			line.Number = after
		case "-":
			line.Number = before
			before++
		case "+":
			after++
		default:
			before++
			after++
		}
		patch = append(patch, line)
	}
	r.patches[path] = patch
	file := api.ChangedFile{Path: path, Status: "M", Added: len(lines), After: api.FileVersion{ID: fmt.Sprint("v", len(lines))}}
	if i := slices.IndexFunc(r.files, func(f api.ChangedFile) bool { return f.Path == path }); i >= 0 {
		r.files[i] = file
	} else {
		r.files = append(r.files, file)
	}
}

func (r *rig) open() { r.Open(New(r.Context, r.Context.Panes[0])) }

func (r *rig) comment(text string) {
	r.Press("c")
	r.Type(text)
	r.Press("enter")
}

func (r *rig) called(want ...string) {
	r.t.Helper()
	if !slices.Equal(r.calls, want) {
		r.t.Fatalf("the calls were %q, want %q", r.calls, want)
	}
}

// showsInOrder wants the texts on lines that follow one another.
func (r *rig) showsInOrder(texts ...string) {
	r.t.Helper()
	first := r.find(texts[0]).Y
	lines := strings.Split(r.Text(), "\n")
	for i, text := range texts {
		if first+i >= len(lines) || !strings.Contains(lines[first+i], text) {
			r.t.Fatalf("%q is not %d lines below %q:\n%s", text, i, texts[0], r.Text())
		}
	}
}

func (r *rig) cursorIsOn(text string) {
	r.t.Helper()
	if line := strings.Split(r.Text(), "\n")[r.find(text).Y]; !strings.Contains(line, "▌") {
		r.t.Fatalf("the cursor is not on %q:\n%s", text, r.Text())
	}
}

func (r *rig) find(text string) tea.Mouse {
	r.t.Helper()
	r.Shows(text)
	above, _, _ := strings.Cut(r.Text(), text)
	left := above[strings.LastIndex(above, "\n")+1:]
	return tea.Mouse{X: widget.Width(left), Y: strings.Count(above, "\n"), Button: tea.MouseLeft}
}

func (r *rig) click(text string) {
	r.t.Helper()
	at := r.find(text)
	r.Send(tea.MouseClickMsg(at), tea.MouseReleaseMsg(at))
}
