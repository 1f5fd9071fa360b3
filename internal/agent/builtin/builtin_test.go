package builtin

import (
	"slices"
	"testing"
)

// An outline is found by its name alone, so its file must name the same command.
func TestEachDefinitionLoadsAndTakesPrompts(t *testing.T) {
	for _, outline := range Agents() {
		a := outline.Whole()
		if why := a.WhyNoPrompts(); why != "" {
			t.Errorf("%s: %s", a.Name, why)
		}
		if !slices.Equal(a.Program.Commands, outline.Program.Commands) {
			t.Errorf("%s has the commands %v", a.Name, a.Program.Commands)
		}
	}
}

// BenchmarkAgents compares what every start of the binary pays with what reading every definition would.
func BenchmarkAgents(b *testing.B) {
	b.Run("outlines", func(b *testing.B) {
		for b.Loop() {
			Agents()
		}
	})
	b.Run("parsed", func(b *testing.B) {
		for b.Loop() {
			for _, a := range Agents() {
				a.Whole()
			}
		}
	})
}
