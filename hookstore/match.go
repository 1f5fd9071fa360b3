package hookstore

import (
	"path"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// excerptLength is how many characters identify a text that the screen has cut.
const excerptLength = 24

// requestFor finds the request that a dialog puts. Several can wait at once,
// from subagents or in a form, and a person must never read one and approve
// another. So where it cannot be told, it returns nil, and the dialog speaks
// for itself.
func (f *Fold) requestFor(dialog *agent.Dialog) *request {
	// The last page of a form only sends the answers.
	if len(dialog.Choices) > 0 && dialog.Choices[0].Submit {
		return nil
	}
	candidates := f.requestsOfKind(dialog.Kind)
	if len(candidates) == 0 || f.showsSideCall(dialog) {
		return nil
	}
	// A call that has not asked yet may be what the dialog wants permission for.
	inDoubt := len(f.known.OpenCalls) > 0 && dialog.Kind != api.KindQuestion
	if found := longestShownWhole(dialog, candidates); found != nil && (!inDoubt || !f.showsOpenCall(dialog)) {
		return found
	}
	// The weaker signs below could pair the dialog of one call with the request of another.
	if inDoubt {
		return f.knownRequestOf(dialog, candidates)
	}
	if found := onlyMatch(dialog, candidates, showsEndOf); found != nil {
		return found
	}
	if found := onlyMatch(dialog, candidates, offersOptionsOf); found != nil {
		return found
	}
	// The screen does not tell, so only the order can. That is safe within one
	// batch, and among questions that the agent does not wait for.
	oldest := &candidates[0]
	newest := &candidates[len(candidates)-1]
	if oldest.Batch != newest.Batch && !oldest.Async {
		return nil
	}
	if open := f.known.Open.request(); open != nil && open.Batch == oldest.Batch {
		return open
	}
	if oldest.Kind == api.KindPermission && !oldest.NoticeOnly && f.mayBeForAnother(dialog, *oldest) {
		return nil
	}
	return oldest
}

// mayBeForAnother reports whether a dialog may ask for something else than the
// only request that is known. Hooks can be late, so that proves nothing by itself.
func (f *Fold) mayBeForAnother(dialog *agent.Dialog, r request) bool {
	if r.At.Before(f.known.AnsweredAt) { // The request may be the one that got that answer.
		return true
	}
	hasSubject := strings.Contains(dialog.Text, "\n")
	return hasSubject && !strings.Contains(agent.Squeeze(dialog.Text), promptStart(r.Text))
}

// showsOpenCall reports whether the dialog may be that of a call whose request has not come.
func (f *Fold) showsOpenCall(dialog *agent.Dialog) bool {
	shown := agent.Squeeze(dialog.Text)
	return slices.ContainsFunc(f.known.OpenCalls, func(call agent.Tool) bool {
		return call.Summary != "" && strings.Contains(shown, promptStart(call.Summary))
	})
}

func (f *Fold) noteSideCall(h Hook) {
	f.known.SideCall = ""
	if len(h.Asks) > 0 {
		f.known.SideCall = promptStart(h.Asks[0].Text)
	}
}

// showsSideCall reports whether a dialog may be a side chat's, which looks like any other.
func (f *Fold) showsSideCall(dialog *agent.Dialog) bool {
	return dialog != nil && f.known.SideCall != "" && strings.Contains(agent.Squeeze(dialog.Text), f.known.SideCall)
}

// AsksForSideChat reports whether the dialog on the screen may be a side chat's.
func (f *Fold) AsksForSideChat() bool { return f.showsSideCall(f.known.Sight.Dialog) }

// knownRequestOf returns the request that this dialog is already known to put, or nil.
func (f *Fold) knownRequestOf(dialog *agent.Dialog, candidates []request) *request {
	open := f.known.Open
	if open.request() == nil || !isSameDialog(open.Dialog, dialog) {
		return nil
	}
	if !slices.ContainsFunc(candidates, open.Request.isSameAs) {
		return nil
	}
	return open.Request
}

// requestsOfKind copies the requests that a dialog of this kind can put. One
// whose wording is not known can put any that the agent waits for.
func (f *Fold) requestsOfKind(kind api.QuestionKind) []request {
	var found []request
	for _, r := range f.known.Requests {
		if r.Kind == kind || (kind == api.KindDialog && !r.Async) {
			found = append(found, r)
		}
	}
	return found
}

// longestShownWhole finds the request whose whole text the dialog shows. It
// takes the longest, since a dialog for "ls; rm x" also shows "ls".
func longestShownWhole(dialog *agent.Dialog, candidates []request) *request {
	shown := agent.Squeeze(dialog.Text)
	var longest *request
	for i, r := range candidates {
		if r.Text == "" || !strings.Contains(shown, agent.Squeeze(r.Text)) {
			continue
		}
		if longest == nil || len(r.Text) > len(longest.Text) {
			longest = &candidates[i]
		}
	}
	return longest
}

// onlyMatch returns the request that matches the dialog, if exactly one does.
func onlyMatch(dialog *agent.Dialog, candidates []request, matches func(*agent.Dialog, request) bool) *request {
	var found *request
	for i, r := range candidates {
		if !matches(dialog, r) {
			continue
		}
		if found != nil {
			return nil
		}
		found = &candidates[i]
	}
	return found
}

// showsEndOf reports whether the dialog has at least the end of the request's
// text. A short pane cuts off the top.
func showsEndOf(dialog *agent.Dialog, r request) bool {
	return r.Text != "" && strings.Contains(agent.Squeeze(dialog.Text), textEnd(r.Text))
}

// offersOptionsOf reports whether the dialog's visible choices are the
// request's options. A narrow pane cuts their labels short.
func offersOptionsOf(dialog *agent.Dialog, r request) bool {
	offersAny := false
	for _, choice := range dialog.Choices {
		if choice.Number <= 0 || choice.Number > len(r.Options) {
			continue
		}
		option := r.Options[choice.Number-1]
		if !strings.HasPrefix(agent.Squeeze(option.Label), agent.Squeeze(choice.Label)) {
			return false
		}
		offersAny = true
	}
	return offersAny
}

// isSameQuestion reports whether new evidence is for the open question, which
// then keeps its id.
func isSameQuestion(open, found *evidence) bool {
	if open.Request != nil && found.Request != nil && !open.Request.NoticeOnly {
		return open.Request.isSameAs(*found.Request)
	}
	// A request that comes after the dialog may be the next question's, so the
	// dialog must show it.
	if open.Request == nil && found.Request != nil && !found.Request.NoticeOnly {
		return isSameDialog(open.Dialog, found.Dialog) && showsEndOf(found.Dialog, *found.Request)
	}
	if found.Dialog == nil {
		return true
	}
	if open.Dialog != nil {
		return isSameDialog(open.Dialog, found.Dialog)
	}
	// The first dialog to appear is the open question's, unless it fails to match its request.
	return open.Request == nil || found.Request != nil
}

// isSameDialog is false if either dialog is nil.
func isSameDialog(a, b *agent.Dialog) bool {
	return a != nil && a.Resembles(b)
}

// textEnd is the end of a command, or the name of a file, since a dialog may
// show a file without its folder.
func textEnd(text string) string {
	if path.IsAbs(text) && !strings.Contains(text, " ") {
		return path.Base(text)
	}
	runes := []rune(agent.Squeeze(text))
	return string(lastN(runes, excerptLength))
}
