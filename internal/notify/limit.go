package notify

import (
	"slices"
	"sync"

	"github.com/hailmux/hailmux/internal/api"
)

// isAboutLimit reports whether an event is the failure at a usage limit, or the menu that follows it.
func isAboutLimit(event api.Event, pane api.Pane) bool {
	isMenu := event.Question != nil && event.Question.Kind == api.KindDialog
	isFailure := event.Type == api.EventState && event.State == api.StateError
	return pane.Limited && (isMenu || isFailure)
}

// toldLimits has each pane's last usage limit that a person was called for, by the id of its
// item. A pane changes its state whenever the limit's menu opens or closes, and that is no news.
type toldLimits struct{ items sync.Map }

// add notes the pane's limit, and reports whether it is new. One that was dismissed is not.
func (t *toldLimits) add(pane api.Pane) bool {
	i := slices.IndexFunc(pane.Inbox, func(item api.Item) bool { return item.Kind == api.ItemLimited })
	if i < 0 {
		return false
	}
	last, _ := t.items.Swap(pane.ID, pane.Inbox[i].ID)
	return last != pane.Inbox[i].ID
}
