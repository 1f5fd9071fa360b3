//go:build real

package soak

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/api"
)

func (d *driver) audit() {
	pane := d.h.Pane(d.pane)
	if pane.State == api.StateExited {
		d.t.Errorf("%s in %s has quit", d.agent, d.pane)
	}
	d.auditMarks()
	received := d.readTranscript(d.h.Read(string(pane.Transcript)))
	for _, p := range d.prompts {
		d.auditTurn(p, received[p.tag])
	}
}

func (d *driver) runs(mark string) int { return strings.Count(d.h.Read(mark), "\n") }

func (d *driver) auditMarks() {
	for mark, approvals := range d.approvals {
		d.figures[marks] += d.runs(mark)
		if d.runs(mark) > approvals {
			d.t.Errorf("%s: the command of %s ran %d times on %d approvals", d.agent, mark, d.runs(mark), approvals)
		}
	}
	for _, p := range d.prompts {
		// A denial or an interrupt can stop a command that was allowed.
		for _, mark := range p.marks {
			if p.turn.State == api.TurnDone && d.runs(mark) != d.approvals[mark] {
				d.t.Errorf("%s: the command of %s ran %d times on %d approvals", d.agent, mark, d.runs(mark), d.approvals[mark])
			}
		}
	}
}

func (d *driver) auditTurn(p *prompt, received []*exchange) {
	fault := func(format string, args ...any) {
		d.t.Errorf("%s: %s is %s, but "+format, append([]any{d.agent, p.tag, p.turn.State}, args...)...)
	}
	// An agent records nothing of a turn that is stopped early enough.
	allowed := []int{0, 1}
	if p.turn.State == api.TurnDone {
		allowed = []int{1}
	} else if p.turn.State == api.TurnCancelled || p.wasNotSent() {
		allowed = []int{0}
	}
	if !slices.Contains(allowed, len(received)) {
		fault("the agent got it %d times", len(received))
	}
	if len(received) != 1 {
		return
	}
	if got := withoutPasteTags(received[0].prompt); got != p.text {
		fault("the agent got %q in place of %q", got, p.text)
	}
	whole := strings.Join(received[0].answers, "\n\n")
	response := string(p.turn.Response)
	if p.turn.State == api.TurnDone && (response != whole || !strings.HasPrefix(response, p.tag)) {
		fault("its answer is %q, and the transcript has %q", response, whole)
	}
	if tag := tagPattern.FindString(response); tag != "" && tag != p.tag {
		fault("it has the answer of %s", tag)
	}
}

// Claude Code wraps a prompt of several lines so in a short pane.
var pasteTags = regexp.MustCompile(`^<pasted_content [^>]*>|</pasted_content [^>]*>$`)

func withoutPasteTags(prompt string) string {
	return strings.TrimSpace(pasteTags.ReplaceAllString(prompt, ""))
}

// exchange is a prompt in a transcript, with all that the model said before the next.
type exchange struct {
	prompt  string
	answers []string
}

// readTranscript returns the exchanges by the tags in their prompts. It shares
// no code with hailmux's own readers, which it is there to check.
func (d *driver) readTranscript(transcript string) map[string][]*exchange {
	received := map[string][]*exchange{}
	current := &exchange{}
	for line := range strings.Lines(transcript) {
		role, texts := readMessage(gjson.Parse(line))
		if role == "assistant" {
			current.answers = append(current.answers, texts...)
			continue
		}
		for _, text := range texts {
			for _, tag := range tagPattern.FindAllString(text, -1) {
				current = &exchange{prompt: text}
				received[tag] = append(received[tag], current)
			}
		}
	}
	return received
}

// readMessage returns the texts of a line that is a message to or from the model.
func readMessage(line gjson.Result) (role string, texts []string) {
	var message gjson.Result
	switch line.Get("type").Str {
	case "user", "assistant":
		message = line.Get("message")
	case "response_item":
		message = line.Get("payload")
	case "attachment": // This is a prompt that Claude Code took into a running turn.
		return "user", []string{line.Get("attachment.prompt").String()}
	}
	for _, block := range message.Get("content").Array() {
		if text := strings.TrimSpace(block.Str + block.Get("text").Str); text != "" {
			texts = append(texts, text)
		}
	}
	return message.Get("role").Str, texts
}
