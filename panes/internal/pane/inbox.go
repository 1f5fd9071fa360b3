package pane

import (
	"context"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/inbox"
)

// followInbox fills in a description's items, and returns the ids of those to remind a person of.
func (p *Pane) followInbox(info *api.Pane, before *Snapshot) (reminders []string) {
	if !p.opened { // A stored pane does not know its state yet.
		return nil
	}
	if !p.isInService() { // The server is leaving, and the pane has let go of its checkout.
		info.Inbox = before.Info.Inbox
		return nil
	}
	facts := inbox.Facts{
		Pane:        info,
		Now:         p.now,
		Before:      &before.Info,
		Looking:     p.shared.Set.Looking(p.ID),
		InTurn:      p.talk.InTurn(),
		Turn:        p.talk.LastWork(),
		AtLimitMenu: p.talk.IsAtLimitMenu(),
		ExitSettled: p.record.Settled,
	}
	if info.Agent == "" && info.Worktree != "" && p.checkout != nil {
		facts.OwnsWorktree = p.checkout.IsLeftTo(p.ID)
	}
	p.record.Inbox, reminders = p.record.Inbox.Follow(facts)
	info.Inbox = p.record.Inbox.Items(facts)
	return reminders
}

// MarkItem marks one of the pane's items in the inbox.
func (p *Pane) MarkItem(_ context.Context, params api.MarkParams) (api.Nothing, error) {
	err := p.call(func() (err error) {
		p.record.Inbox, err = p.record.Inbox.Mark(p.ID, params, p.now)
		if err == nil && params.Mark == api.MarkDismissed && !p.record.Inbox.HasUnseen() {
			p.record.Unseen = false
		}
		return err
	})
	if err != nil {
		return api.Nothing{}, err
	}
	return api.Nothing{}, p.confirmSaved("the item is " + string(params.Mark))
}

// DealWithTurn runs a person's review or landing of the pane's work. If that
// succeeds, the turn that was finished when it began leaves the inbox.
func (p *Pane) DealWithTurn(act func() error) error {
	items := p.Snapshot().Info.Inbox
	if err := act(); err != nil {
		return err
	}
	if i := slices.IndexFunc(items, func(item api.Item) bool { return item.Kind == api.ItemDone }); i >= 0 {
		// It fails if the item or the pane has gone meanwhile.
		_, _ = p.MarkItem(p.active, api.MarkParams{Item: items[i].ID, Mark: api.MarkDismissed})
	}
	return nil
}
