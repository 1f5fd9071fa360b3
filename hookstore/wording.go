package hookstore

import (
	"cmp"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
)

// keep carries over what typing into a dialog must not change.
func keep(q, old *api.Question) {
	q.ID = old.ID
	for i, option := range old.Options[:min(len(old.Options), len(q.Options))] {
		if option.Effect == api.EffectText {
			q.Kind, q.Options[i] = old.Kind, option
		}
	}
}

// word takes the text from the hook, where it is whole, and the options from
// the dialog, where they are in their true order.
func (f *Fold) word(p *posed) *api.Question {
	m := &f.m
	q := &api.Question{Kind: api.KindDialog, Options: []api.Option{}, Text: m.Sight.Unread}
	if m.Report.State == api.StateQuestion {
		q.Kind, q.Text = m.Report.Kind, cmp.Or(m.Report.Text, q.Text)
	}
	if a := p.Ask; a != nil {
		q.Kind, q.Tool, q.Detail, q.Multiple = a.Kind, api.NullString(a.Tool.Name), a.Detail, a.Multi
		q.Text = cmp.Or(a.Text, q.Text)
		q.Options = append(q.Options, a.Options...)
	}
	d := p.Dialog
	if d == nil {
		return q
	}
	if p.Ask == nil || p.Ask.Bare || p.Ask.Text == "" {
		q.Text = cmp.Or(d.Text, q.Text)
	}
	if p.Ask == nil && (d.Kind != api.KindDialog || len(d.Choices) == 0) {
		q.Kind = d.Kind
	}
	if q.Kind == api.KindTrust && m.Turn != nil && m.Turn.Hooked { // only a tool's words can look so here
		q.Kind = api.KindDialog
	}
	q.Multiple = q.Multiple || d.Multi
	known := len(q.Options)
	for _, c := range d.Choices {
		if known > 0 && c.Number <= known || c.Submit && c.Number == 0 {
			continue
		}
		option := c.Option
		if q.Kind == api.KindQuestion && option.Effect != api.EffectText {
			option.Effect = ""
		}
		q.Options = append(q.Options, option)
	}
	q.Text = strings.TrimSpace(q.Text)
	return q
}
