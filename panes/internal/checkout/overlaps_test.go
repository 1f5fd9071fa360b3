package checkout

import "testing"

func TestACheckoutWithNoAgentIsLeftToItsOldestPane(t *testing.T) {
	c := &Checkout{set: &Set{}, panes: map[string]func(){"p9": nil, "p10": nil}}
	if !c.IsLeftTo("p9") || c.IsLeftTo("p10") {
		t.Error("it is not left to p9 alone")
	}
	c.authorOf = map[string]Author{"p10": {IsAgent: true}}
	if c.IsLeftTo("p9") {
		t.Error("it is left to a shell, though an agent works there")
	}
}
