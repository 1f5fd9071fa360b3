package launcher

import (
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/ui/internal/views"
)

// draftKey says where the form is kept if it closes before it has started anything.
// Each project has its own draft, so that a prompt never follows the focus to another.
func (l *launcher) draftKey() string { return "launcher " + l.origin.host + ":" + l.origin.folder }

// values returns all that a person can have entered.
func (l *launcher) values() []string {
	values := slices.Clone(l.agent.ticked)
	for _, f := range l.fields {
		values = append(values, f.Value())
	}
	return values
}

// Close keeps the form as a draft, whatever has closed it.
func (l *launcher) Close() {
	l.listening.Stop()
	l.listing.Stop()
	if slices.Equal(l.values(), l.untouched) && !l.inEditor {
		delete(l.ctx.Drafts, l.draftKey())
		return
	}
	if l.ctx.Drafts == nil {
		l.ctx.Drafts = map[string]views.View{}
	}
	l.ctx.Drafts[l.draftKey()] = l

	hasText := strings.TrimSpace(l.prompt.Value()+l.command.Value()) != ""
	if hasText && !l.inEditor && !l.starting.Busy() && !l.started.Load() {
		l.ctx.Toast("The draft is kept. " + l.ctx.Chord(actions.New) + " brings it back.")
	}
}

// takeDraft fills the form in from this project's draft, as far as that still applies.
func (l *launcher) takeDraft() {
	draft, found := l.ctx.Drafts[l.draftKey()].(*launcher)
	if !found || draft.started.Load() {
		return
	}
	l.isDraft = true
	l.edited = draft.edited
	l.agent.pick(draft.agent.Value())
	l.agent.ticked = draft.agent.ticked
	l.restoreProfile(draft.profile.Value())
	l.host.pick(draft.host.Value())
	l.enableFields()
	l.offerFolders()
	l.offerModels()
	l.offerModes()
	l.mode.SetValue("")
	l.mode.pickIfSafe(draft.mode.Value())

	for i, f := range l.fields {
		at := slices.IndexFunc(draft.fields, func(old *field) bool { return old.label == f.label })
		if at >= 0 && f.takesText {
			f.Field = draft.fields[at].Field
			f.typed = draft.fields[at].typed
		}
		if at == draft.focus {
			l.focus = i
		}
	}
	l.enableFields()
}

// dropDraft puts a fresh form in this one's place.
func (l *launcher) dropDraft() {
	l.untouched = l.values()
	l.ctx.Close(l)
	delete(l.ctx.Drafts, l.draftKey())
	l.ctx.Open(New(l.ctx))
}
