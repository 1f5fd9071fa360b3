package claude

import (
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

const pickerTitle = "  Select model"

var (
	effortDial = lazy.Regexp(`(?i)\b(low|medium|high|xhigh|max) effort (\(default\) )?←/→`)
	keepHint   = lazy.Regexp(`(^|· )s to use this session only`)
)

// cutPicker returns the list of models as a dialog, if a short pane has cut off the hint that marks one.
func cutPicker(s agent.Screen) *agent.Dialog {
	if s.After(agent.Row.Rule).Head() != pickerTitle {
		return nil
	}
	return &agent.Dialog{Kind: api.KindDialog, Text: strings.TrimSpace(pickerTitle), Highlighted: -1}
}

// readPicker reads a dialog as the list of models, or returns nil.
func readPicker(s agent.Screen) *agent.Picker {
	panel := s.After(agent.Row.Rule)
	label := panel.PointedLabel()
	keeps := keepHint().MatchString(panel.Paragraph().Prose())
	if label == "" || !keeps && panel.Head() != pickerTitle {
		return nil
	}
	// A short pane hides the hint. Every version that hailmux supports has the key.
	keeps = keeps || !s.Hinted()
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
