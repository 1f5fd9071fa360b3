package vault

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// A document lays a conversation out in one format.
type document struct {
	head    func(api.Session) string
	message func(label string, m api.Message, first bool) string
	tail    string
}

// Export writes a whole conversation as "markdown", "text" or "json", with its
// rewound branches and subagents if all. No format has raw control codes.
func (v *Vault) Export(ctx context.Context, w io.Writer, ref Ref, format string, all bool) error {
	var doc document
	switch format {
	case "text":
		doc = document{head: textHead, message: textMessage}
	case "markdown":
		doc = document{head: markdownHead, message: markdownMessage}
	case "json":
		doc = document{head: jsonHead, message: jsonMessage, tail: "]}\n"}
	default:
		return api.Errorf(api.CodeUsage, "there is no format %q; use text, markdown or json", format)
	}
	s, r, err := v.newReader(ctx, ref, all)
	if err != nil {
		return err
	}
	defer r.close()
	out := bufio.NewWriterSize(w, 64<<10)
	first := true
	_, failure := out.WriteString(doc.head(s.public()))
	label := v.options.Agents.Named(s.Agent).Label
	tools := map[string]string{} // by call, until its result
	err = r.walk(r.start(), false, nil, func(_, _ spot, messages []api.Message) bool {
		for _, m := range messages {
			switch m.Kind {
			case api.MessageToolCall:
				tools[m.CallID] = m.Tool
			case api.MessageToolResult:
				m.Tool = cmp.Or(m.Tool, tools[m.CallID])
				delete(tools, m.CallID)
			}
			_, failure = out.WriteString(doc.message(label, m, first))
			first = false
		}
		return failure == nil
	})
	if err != nil {
		return err
	}
	_, _ = out.WriteString(doc.tail) // Flush returns any error.
	return out.Flush()
}

func facts(s api.Session) string {
	parts := []string{s.Agent, s.ID}
	for _, fact := range []api.NullString{s.Cwd, s.Branch, s.Model} {
		if fact != "" {
			parts = append(parts, plain.Line(string(fact)))
		}
	}
	return strings.Join(append(parts, s.StartedAt.Local().Format(time.DateTime)), " · ")
}

// heading says who wrote a message. The label is the agent's name.
func heading(label string, m api.Message) string {
	var text string
	switch m.Kind {
	case api.MessagePrompt, api.MessageCommand:
		text = "You"
	case api.MessageAnswer:
		text = label
	case api.MessageThinking:
		text = "Thinking"
	case api.MessageNotice:
		text = "Notice"
	case api.MessageToolCall:
		text = "Tool " + m.Tool
	case api.MessageToolResult:
		text = "Result " + m.Tool
	}
	if m.Subagent && m.Kind == api.MessagePrompt {
		text = "Task"
	}
	if m.Number > 0 {
		text += fmt.Sprintf(" (prompt %d)", m.Number)
	}
	if m.Failed {
		text += " (failed)"
	}
	if m.Subagent {
		text += " (subagent)"
	}
	if m.Rewound {
		text += " (rewound)"
	}
	return plain.Line(text)
}

func body(m api.Message) string {
	if m.Edits == nil {
		return tidy(m.Text)
	}
	return strings.TrimLeft(tidy(m.Script)+"\n"+tidy(diffOf(m.Edits)), "\n")
}

func tidy(text string) string { return strings.TrimRight(plain.Text(text), "\n") }

// diffOf lays edits out as a unified diff, but for the line numbers, which most lack.
func diffOf(edits []api.Edit) string {
	var text strings.Builder
	for _, edit := range edits {
		after := cmp.Or(edit.MovedTo, edit.Path)
		if edit.Deleted {
			after = "/dev/null"
		}
		fmt.Fprintf(&text, "--- %s\n+++ %s\n", plain.Line(edit.Path), plain.Line(after))
		for _, line := range edit.Lines {
			if line.Kind == "@" {
				text.WriteString(strings.TrimSpace("@@ "+line.Text) + "\n")
			} else {
				text.WriteString(line.Kind + line.Text + "\n")
			}
		}
	}
	return text.String()
}

func textHead(s api.Session) string {
	return fmt.Sprintf("%s\n%s\n", cmp.Or(string(s.Title), s.ID), facts(s))
}

func textMessage(label string, m api.Message, _ bool) string {
	return fmt.Sprintf("\n%s:\n  %s\n", heading(label, m), strings.ReplaceAll(body(m), "\n", "\n  "))
}

func markdownHead(s api.Session) string {
	return fmt.Sprintf("# %s\n\n%s\n", cmp.Or(string(s.Title), s.ID), facts(s))
}

func markdownMessage(label string, m api.Message, _ bool) string {
	text := body(m)
	switch m.Kind {
	case api.MessagePrompt, api.MessageAnswer:
		if strings.Count("\n"+text, "\n```")%2 == 1 { // An open fence would swallow the rest.
			text += "\n```"
		}
		return fmt.Sprintf("\n## %s\n\n%s\n", heading(label, m), text)
	case api.MessageThinking, api.MessageNotice:
		return fmt.Sprintf("\n> **%s:** %s\n", heading(label, m), strings.ReplaceAll(text, "\n", "\n> "))
	}
	blocks := fenced("", text)
	if m.Edits != nil {
		blocks = fenced("diff", tidy(diffOf(m.Edits)))
	}
	if m.Script != "" {
		blocks = fenced("", tidy(m.Script)) + blocks
	}
	return fmt.Sprintf("\n**%s**\n%s", heading(label, m), blocks)
}

func fenced(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return "\n" + fence + language + "\n" + text + "\n" + fence + "\n"
}

func jsonHead(s api.Session) string { return `{"session":` + toJSON(s) + `,"messages":[` }

func jsonMessage(_ string, m api.Message, first bool) string {
	if first {
		return toJSON(m)
	}
	return ",\n" + toJSON(m)
}

// toJSON also escapes the control codes that JSON allows as they are.
func toJSON(value any) string {
	data, _ := json.Marshal(value) // It holds only strings, numbers and times in range.
	return string(plain.JSON(data))
}
