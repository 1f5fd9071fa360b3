package codex

import (
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

// keys names Codex's keys.
func keys() agent.Keys {
	return agent.Keys{
		Submit:        "Enter",
		SubmitPrompt:  "Tab",
		Steer:         "C-M-S-F12",
		SteerBoundBy:  steerKey,
		Interrupt:     "Escape",
		ClearLine:     "C-u",
		LettersChoose: true,
		AsksAside:     true,
		Unfold:        "S-Left",
		Type:          map[string]string{"None of the above": "Tab"},
		Picker:        agent.PickerKeys{Command: "/model", Keep: "s"},
		Deaf:          200 * time.Millisecond, // It discards its input just after it has drawn a start-up dialog.
		MaxPrompt:     1 << 20,
		Quit:          []string{"/exit", "/quit"},
		Tidy:          []string{"/compact"},
		Task:          isTask,
		PasteNotes:    []string{"Pasted", "Image"},
		PasteImage:    func(path string) string { return (&url.URL{Scheme: "file", Path: path}).String() },
		Pastes:        pastes,
		Escape:        escapeSkills,
		Rebound:       rebound,
	}
}

// onlyImagePath matches a paste that Codex would replace with the image that it names.
var onlyImagePath = lazy.Regexp(`^\s*(['"].*|(\S|\\ )+)` + agent.ImageSuffix + `$`)

// pastes disarms a prompt with a space, which Codex trims again before the model sees it.
func pastes(text string, command bool) []string {
	if command {
		return []string{agent.WithFinalSpace(text)}
	}
	if onlyImagePath().MatchString(text) {
		text += agent.AfterImagePath
	}
	// An older version runs a line that begins with ! even after a space.
	text = agent.Disarm(text, "!", agent.SolidBlank)
	text = agent.Disarm(text, "/?", " ")
	return []string{agent.WithFinalSpace(text)}
}

// skillMention finds $name, with which a prompt loads a skill. A skill's name is in lower case.
var skillMention = lazy.Regexp(`\$([a-z])`)

func escapeSkills(text string) string { return skillMention().ReplaceAllString(text, `$$\$1`) }

func isTask(name, argument string) bool {
	switch name {
	case "/init", "/compact":
		return true
	case "/plan", "/review":
		return argument != ""
	case "/goal":
		return !slices.Contains([]string{"", "clear", "edit", "pause"}, strings.ToLower(argument))
	}
	return false
}
