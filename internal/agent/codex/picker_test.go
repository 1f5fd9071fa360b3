package codex

import (
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/agent"
)

func TestEnterCountsAsHarmlessOnlyWhereItOpensAPage(t *testing.T) {
	const (
		efforts = "Select Reasoning Level for GPT-6.2-Sol"
		selects = "enter select · esc back"
		saves   = "enter default · s session · esc back"
	)
	for _, c := range []struct {
		title, rows, hint string
		want              agent.Picker
	}{
		{modelsTitle, "› 4. GPT-6.1 Terra (current)  Quick", selects, agent.Picker{Model: "gpt-6.1-terra", Current: true, Leads: true}},
		{modelsTitle, "›     GPT-5.5   Old", selects, agent.Picker{Model: "gpt-5.5", Leads: true}},
		{modelsTitle, "› 2. Solo   Has one effort", saves, agent.Picker{Model: "solo", NoEfforts: true, Keeps: true}},
		{modelsTitle, "› 2. gpt-5.5   Old", "Press enter to select reasoning effort, or esc to dismiss.", agent.Picker{Model: "gpt-5.5"}},
		{efforts, "› 4. Extra high (default)  Slow", saves, agent.Picker{Effort: "xhigh", Keeps: true}},
		{efforts, "› 3. High  Slow", selects, agent.Picker{Effort: "high"}},
		{efforts, "› 5. More reasoning…  Slower", selects, agent.Picker{More: true, Leads: true}},
		{"Advanced Reasoning", "› 1. Max  Slowest", saves, agent.Picker{Effort: "max", Alone: true, Keeps: true}},
		{"Advanced Reasoning", "› 1. Max  Slowest\n  2. Ultra  Many", saves, agent.Picker{Effort: "max", Keeps: true}},
	} {
		var screen agent.Screen
		for line := range strings.SplitSeq("› hi\n\n• hello\n\n\n  "+c.title+"\n\n"+c.rows+"\n\n  "+c.hint, "\n") {
			screen = append(screen, agent.Row{Text: line, Solid: line})
		}
		got := readScreen(screen).Picker
		if got == nil {
			t.Errorf("%q over %q is no list of models", c.rows, c.hint)
			continue
		}
		c.want.Page = c.title
		c.want.Row = got.Row
		if *got != c.want {
			t.Errorf("%q over %q reads %+v, want %+v", c.rows, c.hint, *got, c.want)
		}
	}
}
