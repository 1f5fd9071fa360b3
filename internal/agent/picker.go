package agent

import (
	"slices"
	"strings"
	"unicode"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

// maxModelName is far above the longest name that a provider gives a model.
const maxModelName = 500

// CheckSwitch says why a session cannot be given a model and an effort, or returns
// nil. Any model may exist, but an agent passes over an effort that it does not know.
func (a *Agent) CheckSwitch(wanted SessionSettings) error {
	program := a.Program
	model, effort := wanted.Model, wanted.Effort
	isOdd := func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }
	switch {
	case model == "" && effort == "":
		return api.Errorf(api.CodeUsage, "name a model, an effort or both")
	case len(model) > maxModelName || strings.HasPrefix(model, "-") || strings.ContainsFunc(model, isOdd):
		return api.Errorf(api.CodeUsage, "%.40q is not a model's name", model)
	case effort != "" && len(program.Efforts) == 0:
		return api.Errorf(api.CodeRefused, "%s has no efforts to choose from", a.Label)
	case effort != "" && !slices.Contains(program.Efforts, effort):
		return api.Errorf(api.CodeUsage, "%s has no effort %.40q; use %s", a.Label, effort, strings.Join(program.Efforts, ", "))
	case model != "" && program.Flags.KeepsModel:
		return api.Errorf(api.CodeRefused, "%s", a.whyModelStays())
	case program.Compose != nil:
		return nil
	}
	if err := program.Flags.check(Launch{Model: model, Effort: effort, Resume: "any"}); err != nil {
		return api.Errorf(api.CodeRefused, "%s cannot be switched: %v", a.Label, err)
	}
	return nil
}

func (a *Agent) whyModelStays() string {
	return a.Label + " keeps the model of a session that it resumes; choose another in its pane"
}

// PickerKeys says how to use an agent's own list of models. With no way to open
// one, a switch of model resumes the session in a new process.
type PickerKeys struct {
	// Open is a key that opens it, and leaves a draft as it is. Without one, Command does.
	Open    string
	Command string
	// Keep takes the row under the pointer for this session only. Enter would make it the user's default.
	Keep string
}

// Opens reports whether there is a way to open the list.
func (k PickerKeys) Opens() bool { return k.Open != "" || k.Command != "" }

// Picker is a page of that list, as far as the row under its pointer goes.
// Models and efforts are spelled as the agent's flags take them.
type Picker struct {
	Page string `json:"Page"` // tells the pages apart
	Row  string `json:"Row"`  // tells the rows of a page apart

	// A row stands for a Model or for an Effort, or leads to More of them.
	Model  string `json:"Model,omitempty"`
	Effort string `json:"Effort,omitempty"`
	More   bool   `json:"More,omitempty"`
	// Current marks the session's own model.
	Current bool `json:"Current,omitempty"`
	// Alone marks the only row of a page.
	Alone bool `json:"Alone,omitempty"`
	// NoEfforts marks a model with no choice of effort.
	NoEfforts bool `json:"NoEfforts,omitempty"`
	// Dial is the effort that goes with a model's row, which Left and Right change.
	Dial string `json:"Dial,omitempty"`

	// Keeps is set if the page says that [PickerKeys.Keep] takes this row, and
	// Leads if it says that Enter only opens another page.
	Keeps bool `json:"Keeps,omitempty"`
	Leads bool `json:"Leads,omitempty"`
}

var pointedLabel = lazy.Regexp(`^ *[❯›] +(?:\d+\. +)?(\S.*)$`)

// PointedLabel returns the label of the last row with a pointer, without its number and description, or "".
func (s Screen) PointedLabel() string {
	at := s.Last(func(r Row) bool { return pointedLabel().MatchString(r.Text) })
	if at < 0 {
		return ""
	}
	label, _, _ := strings.Cut(pointedLabel().FindStringSubmatch(s[at].Text)[1], "  ")
	return label
}
