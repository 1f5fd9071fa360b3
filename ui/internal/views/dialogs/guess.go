package dialogs

import (
	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/ui/internal/keyname"
	"github.com/hailmux/hailmux/ui/internal/views"
)

// IfMeant is for a key that changes files, prompts an agent or stops work. It runs
// that at once, or asks first if the key's place on the keyboard is only a guess.
func IfMeant(ctx *views.Context, msg tea.Msg, does string, run func() tea.Cmd) tea.Cmd {
	key, isKey := msg.(tea.KeyPressMsg)
	if !isKey || !keyname.IsGuess(key) {
		return run()
	}
	reason := "On the usual keyboard layout, " + keyname.Typed(key) + " is in the place of " + keyname.Of(key) + ". Choose with the arrows and Enter."
	question := Question{Title: "Did you mean this key?", Reason: reason, Yes: "Yes, " + does, IsRisky: true}
	ctx.Open(Confirm(ctx, question, run))
	return nil
}
