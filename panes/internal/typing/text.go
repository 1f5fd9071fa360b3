package typing

import (
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"golang.org/x/text/unicode/norm"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// CheckPrompt says why text cannot be sent, if so.
func CheckPrompt(text string) error {
	switch {
	case len(text) > api.MaxPrompt:
		return api.Errorf(api.CodeUsage, "a prompt may be at most %d MiB; put the text in a file and name that", api.MaxPrompt>>20)
	case blank(text):
		return api.Errorf(api.CodeUsage, "the prompt is empty; to press Enter, use `hailmux keys`")
	}
	return nil
}

// CheckAgent says why no prompt is typed into an agent, if so.
func CheckAgent(a *agent.Agent) error {
	if why := a.WhyNoPrompts(); why != "" {
		return api.Errorf(api.CodeRefused, "hailmux types no prompt into %s, since a dialog could take it for an answer: %s", a.Label, why)
	}
	return nil
}

// blank reports whether text has nothing that an agent would take for a prompt.
func blank(text string) bool { return agent.TrimInvisible(Clean(text)) == "" }

// Clean leaves text, tabs and newlines, without a byte order mark or final newlines.
func Clean(text string) string {
	text = strings.TrimPrefix(text, "\ufeff")
	text = strings.ReplaceAll(text, "\r\n", "\n")
	text = strings.ReplaceAll(text, "\r", "\n")
	// Line by line, so that a sequence with no end cannot swallow the rest of the prompt.
	var cleaned strings.Builder
	for line := range strings.SplitSeq(text, "\n") {
		cleaned.WriteString(strings.Map(dropControl, ansi.Strip(line)))
		cleaned.WriteByte('\n')
	}
	return strings.TrimRight(cleaned.String(), "\n")
}

func dropControl(r rune) rune {
	if unicode.IsControl(r) && r != '\t' {
		return -1
	}
	return r
}

// skeleton is what survives of text whatever a screen does to its spacing, accents and symbols.
func skeleton(text string) string {
	return strings.Map(func(r rune) rune {
		isASCII := r > ' ' && r < unicode.MaxASCII
		isLetter := unicode.In(r, unicode.Lu, unicode.Ll, unicode.Lo, unicode.Nd)
		if isASCII || isLetter && !unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r) {
			return r
		}
		return -1
	}, norm.NFD.String(text))
}

// shows reports whether an input box holds text and nothing else, as far as can
// be seen: a tall box scrolls to its end, and a long paste stands as a note.
func shows(keys agent.Keys, box *agent.Box, text string) bool {
	if box == nil || box.Draft == "" || text == "" {
		return false
	}
	if parts := keys.SplitAtNotes(box.Draft); len(parts) > 1 && appearInOrder(parts, text) {
		return true
	}
	seen := skeleton(box.Draft)
	whole := skeleton(text)
	// In shell mode the box may show the leading ! as its marker.
	if seen == whole || "!"+seen == whole {
		return true
	}
	if box.Clipped && seen != "" && strings.Contains(whole, seen) {
		return true
	}
	mayScroll := box.Scrolled || strings.Contains(strings.TrimSpace(box.Draft), "\n") || strings.Contains(text, "\n")
	return mayScroll && seen != "" && strings.HasSuffix(whole, seen)
}

func appearInOrder(parts []string, text string) bool {
	rest := skeleton(text)
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, skeleton(part)); !found {
			return false
		}
	}
	return true
}

// Quotes reports whether the prompt that an agent says it took is text. The
// agent may have wrapped it in tags, or put a note in place of an image's path.
func Quotes(keys agent.Keys, taken, text string) bool {
	if parts := keys.SplitAtNotes(taken); len(parts) > 1 && appearInOrder(parts, text) {
		return true
	}
	if strings.HasPrefix(strings.TrimSpace(taken), "<") {
		return strings.Contains(skeleton(taken), skeleton(text))
	}
	return skeleton(taken) == skeleton(text)
}

// BeginsWith is [Quotes] for a text of which only the start may be known.
func BeginsWith(keys agent.Keys, taken, start string) bool {
	return Quotes(keys, taken, start) || strings.HasPrefix(skeleton(taken), skeleton(start))
}
