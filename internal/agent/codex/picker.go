package codex

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/text/jsonl"
	"github.com/hailmux/hailmux/internal/text/jsonshape"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

const modelsTitle = "Select Model and Effort"

var pickerTitle = lazy.Regexp(`^  (` + modelsTitle + `|Select Reasoning Level for .*|Advanced Reasoning)$`)

func isFirstRow(r agent.Row) bool { return strings.HasPrefix(r.Text, "› 1. ") }

// isSecondRow is also true of the arrow that stands for rows out of sight.
func isSecondRow(r agent.Row) bool { return agent.HasAnyPrefix(r.Text, "  2. ", "↓") }

// readPicker reads a dialog as a page of /model, or returns nil. The hint follows
// the pointer: it offers a default only where Enter would save one.
func readPicker(s agent.Screen) *agent.Picker {
	top := s.Last(func(r agent.Row) bool { return pickerTitle().MatchString(r.Text) })
	if top < 0 {
		return nil
	}
	page := s[top:]
	label := page.PointedLabel()
	if label == "" {
		return nil
	}
	hint := page.Foot()
	name, _, _ := strings.Cut(label, " (")
	name = strings.ToLower(strings.ReplaceAll(name, " ", "-"))
	picker := &agent.Picker{
		Page:  strings.TrimSpace(page.Head()),
		Row:   label,
		Keeps: strings.Contains(hint, "· s session"),
		Alone: page.Last(isFirstRow) >= 0 && page.Last(isSecondRow) < 0,
	}
	switch {
	case picker.Page == modelsTitle:
		picker.Model = name
		picker.Current = strings.Contains(label, "(current)")
		picker.NoEfforts = picker.Keeps // It has only one, so no page follows.
	case strings.HasPrefix(name, "more-"):
		picker.More = true
	case name == "extra-high":
		picker.Effort = "xhigh"
	default:
		picker.Effort = name
	}
	// A version that cannot keep a choice to the session says the same of an effort, and saves it.
	picker.Leads = picker.Effort == "" && strings.HasPrefix(strings.TrimSpace(hint), "enter select ·")
	return picker
}

// windows asks for the catalog of models. A session gets only a part of a model's whole window.
func windows(ask agent.Asker) map[string]int {
	catalog, err := ask("debug", "models")
	if err != nil || jsonshape.Check(catalog) != nil {
		return nil
	}
	byModel := map[string]int{}
	jsonl.Items(gjson.GetBytes(catalog, "models"), func(model gjson.Result) {
		window := model.Get("context_window").Int() * model.Get("effective_context_window_percent").Int() / 100
		byModel[model.Get("slug").Str] = int(window)
	})
	return byModel
}
