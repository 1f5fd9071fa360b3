package claude

import (
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
)

var (
	effortDial = agent.Pattern(`(?i)\b(low|medium|high|xhigh|max) effort (\(default\) )?←/→`)
	keepHint   = agent.Pattern(`(^|· )s to use this session only`)
)

// readPicker reads a dialog as the list of models, or returns nil.
func readPicker(s agent.Screen) *agent.Picker {
	panel := s.After(agent.Row.Rule)
	label := panel.PointedLabel()
	keeps := keepHint().MatchString(panel.Paragraph().Prose())
	if label == "" || !keeps && !strings.HasPrefix(panel.Prose(), "Select model") {
		return nil
	}
	name, current := strings.CutSuffix(label, " ✔")
	picker := &agent.Picker{Row: name, Model: alias(name), Current: current, Keeps: keeps}
	if dial := effortDial().FindStringSubmatch(panel.Prose()); dial != nil {
		picker.Dial = strings.ToLower(dial[1])
	}
	picker.NoEfforts = strings.Contains(panel.Prose(), "Effort not supported")
	return picker
}

func alias(label string) string {
	return strings.ToLower(strings.NewReplacer(" (recommended)", "", " (1M context)", "[1m]").Replace(label))
}
