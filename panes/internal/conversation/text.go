package conversation

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

var (
	// sequences matches control sequences, the paste markers among them, and whole OSC strings.
	sequences = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)`)
	})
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

// blank reports whether text has nothing that an agent would take for a prompt.
func blank(text string) bool { return agent.TrimInvisible(clean(text)) == "" }

// clean leaves text, tabs and newlines, without a byte order mark or final newlines.
func clean(text string) string {
	if strings.Contains(text, "\x1b") {
		text = sequences().ReplaceAllString(text, "")
	}
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return '\n'
		case unicode.IsControl(r) && r != '\n' && r != '\t':
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
	return strings.TrimRight(strings.TrimPrefix(text, "\ufeff"), "\n")
}

// skeleton is what survives of text whatever a screen does to its spacing, accents and symbols.
func skeleton(text string) string {
	return strings.Map(func(r rune) rune {
		if r > ' ' && r < unicode.MaxASCII || unicode.In(r, unicode.Lu, unicode.Ll, unicode.Lo, unicode.Nd) && !unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r) {
			return r
		}
		return -1
	}, norm.NFD.String(text))
}

// shows reports whether an input box holds text and nothing else, as far as can
// be seen: a tall box scrolls to its end, and a long paste stands as a note.
func shows(keys agent.Keys, draft, text string) bool {
	if draft == "" || text == "" {
		return false
	}
	seen, whole := skeleton(draft), skeleton(text)
	scrolled := seen != "" && strings.Contains(strings.TrimSpace(draft), "\n") || strings.Contains(text, "\n")
	if seen == whole || "!"+seen == whole || scrolled && strings.HasSuffix(whole, seen) {
		return true
	}
	parts := keys.SplitAtNotes(draft)
	for _, part := range parts {
		var found bool
		if _, whole, found = strings.Cut(whole, skeleton(part)); !found {
			return false
		}
	}
	return len(parts) > 1
}

// quotes reports whether the prompt that an agent says it took is text, which it
// may have wrapped, or shortened where it found an image's path.
func quotes(keys agent.Keys, taken, text string) bool {
	const enough = 4 << 10
	opening := skeleton(strings.ToValidUTF8(text[:min(len(text), enough)], ""))
	return strings.Contains(skeleton(taken[:min(len(taken), 2*enough)]), opening) || shows(keys, taken, text)
}

// inBox reports whether an input box shows this prompt. A command may have a hint after it.
func (t *turn) inBox(keys agent.Keys, box *agent.Box) bool {
	return box != nil && (shows(keys, box.Draft, t.Text) || t.Command && t.Text != "" && strings.HasPrefix(skeleton(box.Draft), skeleton(t.Text)))
}
