package panes

import (
	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/api"
)

// Hosts gives the panes of other machines, which share the layout with this one's.
type Hosts interface {
	// Connect starts to follow the hosts. The known panes are listed as stale until theirs answers.
	Connect(known []api.Pane, events *hookstore.Log, changed func(), opened func(id string, asked api.Spec))
	Panes() []api.Pane
	Pane(id string) (api.Pane, bool)
	// Screen returns the terminal that follows a pane while it is on show, or nil.
	Screen(id string) *engine.Terminal
	Input(id string, in engine.Input) error
	// Show says which panes are on show, by id.
	Show(shown map[string]api.ShowParams)
}
