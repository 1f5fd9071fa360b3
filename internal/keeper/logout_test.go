package keeper

import (
	"testing"

	"github.com/tidwall/gjson"
)

func TestWhoseProcessesLogindEnds(t *testing.T) {
	for _, c := range []struct {
		user, policy string
		ends         bool
	}{
		{"dev", `[true,[],[]]`, true},
		{"dev", `[false,[],[]]`, false},
		{"dev", `[]`, false},
		{"dev", `[true,[],["dev"]]`, false},
		{"dev", `[true,["other"],[]]`, false},
		{"dev", `[false,["dev"],[]]`, true},
		{"root", `[true,[],[]]`, false},
		{"root", `[true,[],["other"]]`, true},
	} {
		if got := endsProcessesOf(c.user, gjson.Parse(c.policy)); got != c.ends {
			t.Errorf("%+v: %v", c, got)
		}
	}
}
