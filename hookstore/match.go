package hookstore

import (
	"path"
	"strings"
	"unicode"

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
	if len(candidates) == 0 {
		return nil
	}
	if found := longestShownWhole(dialog, candidates); found != nil {
		return found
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
	if open := f.known.Open; open != nil && open.Request != nil && open.Request.Batch == oldest.Batch {
		return open.Request
	}
	return oldest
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
	shown := squeeze(dialog.Text)
	var longest *request
	for i, r := range candidates {
		if r.Text == "" || !strings.Contains(shown, squeeze(r.Text)) {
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
	return r.Text != "" && strings.Contains(squeeze(dialog.Text), textEnd(r.Text))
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
		if !strings.HasPrefix(squeeze(option.Label), squeeze(choice.Label)) {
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

// isSameDialog looks past wrapping, a cut top, the pointer and ticks. It is
// false if either dialog is nil.
func isSameDialog(a, b *agent.Dialog) bool {
	if a == nil || b == nil {
		return false
	}
	// The text of a dialog without choices, such as a search, follows the typing.
	if len(a.Choices) == 0 && len(b.Choices) == 0 {
		return a.Kind == b.Kind
	}
	textA := squeeze(a.Text)
	textB := squeeze(b.Text)
	if textA == "" || textB == "" {
		return textA == textB
	}
	return strings.HasSuffix(textA, textB) || strings.HasSuffix(textB, textA)
}

// squeeze drops what wrapping, frames and ticks add to a text.
func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '│' || r == '✔' {
			return -1
		}
		return r
	}, text)
}

// textEnd is the end of a command, or the name of a file, since a dialog may
// show a file without its folder.
func textEnd(text string) string {
	if path.IsAbs(text) && !strings.Contains(text, " ") {
		return path.Base(text)
	}
	runes := []rune(squeeze(text))
	return string(lastN(runes, excerptLength))
}
