package hookstore

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// wordQuestion builds a question without its id. It begins with the weakest
// witness, and lets each better one overwrite what it knows.
func (f *Fold) wordQuestion(found *evidence) *api.Question {
	question := &api.Question{Kind: api.KindDialog, Text: f.known.Sight.Unread, Options: []api.Option{}}
	if report := f.known.Report; report.State == api.StateQuestion {
		question.Kind = report.Kind
		question.Text = cmp.Or(report.Text, question.Text)
	}
	if r := found.Request; r != nil {
		question.Kind = r.Kind
		question.Tool = api.NullString(r.Tool.Name)
		question.Text = cmp.Or(r.Text, question.Text)
		question.Detail = r.Detail
		question.Multiple = r.Multi
		question.Options = append(question.Options, r.Options...)
	}
	if found.Dialog != nil {
		f.wordFromDialog(question, found)
	}
	return question
}

// wordFromDialog adds what only the dialog knows. A request's text is better
// than the dialog's, because it is whole however small the pane is.
func (f *Fold) wordFromDialog(question *api.Question, found *evidence) {
	dialog := found.Dialog
	r := found.Request
	requestHasText := r != nil && !r.NoticeOnly && r.Text != ""
	if requestHasText {
		question.Notes = dialogNotes(dialog.Text, r.Text, r.Detail)
	} else {
		question.Text = cmp.Or(dialog.Text, question.Text)
	}
	if !requestHasText && dialog.Cut {
		question.Text += "\n[the pane is too small to show the rest]"
	}
	question.Text = strings.TrimSpace(question.Text)

	// A menu whose wording is not known keeps the kind that a report gave it.
	isUnknownMenu := dialog.Kind == api.KindDialog && len(dialog.Choices) > 0
	if r == nil && !isUnknownMenu {
		question.Kind = dialog.Kind
	}
	// Trust is asked before any hook fires. In a turn, only the words of a tool
	// can look like it, and those must never be accepted as trust.
	isInHookedTurn := f.known.Turn != nil && f.known.Turn.SeenByHook
	if question.Kind == api.KindTrust && isInHookedTurn {
		question.Kind = api.KindDialog
	}
	question.Multiple = question.Multiple || dialog.Multi
	addChoices(question, dialog.Choices)
}

// addChoices adds the dialog's choices that the request did not list.
func addChoices(question *api.Question, choices []agent.Choice) {
	listed := len(question.Options)
	for _, choice := range choices {
		isListed := listed > 0 && choice.Number <= listed
		isSubmitButton := choice.Submit && choice.Number == 0
		if isListed || isSubmitButton || choice.Field {
			continue
		}
		option := choice.Option
		// A "Yes" among the answers to the model's question allows nothing.
		if question.Kind == api.KindQuestion && option.Effect != api.EffectText {
			option.Effect = ""
		}
		question.Options = append(question.Options, option)
	}
}

// carryOver keeps what must not change while a question is open. Typing a free
// answer replaces the label by which its option, and the dialog's kind, were known.
func carryOver(question, shown *api.Question) {
	question.ID = shown.ID
	question.Notes = cmp.Or(question.Notes, shown.Notes) // A dialog is gone for a moment while it is redrawn.
	if question.Kind == api.KindPermission {
		question.Options = withNewOptions(shown.Options, question.Options)
	}
	for i, option := range shown.Options {
		if option.Effect == api.EffectText && i < len(question.Options) {
			question.Kind = shown.Kind
			question.Options[i] = option
		}
	}
}

// withNewOptions only adds to a list. A small pane scrolls a dialog's options,
// and somebody who has read the list may yet answer by a number.
func withNewOptions(listed, visible []api.Option) []api.Option {
	options := slices.Clone(listed)
	for _, option := range visible {
		i := slices.IndexFunc(options, func(other api.Option) bool { return agent.SameOption(option, other) })
		if i < 0 {
			options = append(options, option)
		} else if len(option.Label) > len(options[i].Label) {
			options[i] = option
		}
	}
	return options
}
