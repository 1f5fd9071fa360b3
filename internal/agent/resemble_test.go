package agent

import (
	"testing"

	"github.com/hailmux/hailmux/internal/api"
)

func TestDialogsThatHideTheirCommandsDifferByTheirOptions(t *testing.T) {
	asking := func(label string) *Dialog {
		always := Choice{Number: 2, Option: api.Option{Label: label, Effect: api.EffectAlways}}
		return &Dialog{Text: "Would you like to run the following command?", Choices: []Choice{always}}
	}
	first := asking("Yes, and don't ask again for `make test`")
	for label, want := range map[string]bool{
		"Yes, and don't ask again for `make deploy`": false,
		"Yes, and don't ask again for `make te st`":  true,
		"Yes, and don't ask again for":               true,
		"Yes, and don't ask ag…":                     true,
	} {
		if got := first.Resembles(asking(label)); got != want {
			t.Errorf("with %q it resembles: %v, want %v", label, got, want)
		}
	}
}
