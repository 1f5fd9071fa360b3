package agent

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/api"
)

// StreamJSON is the print mode that several agents share.
func StreamJSON() PrintMode {
	return PrintMode{Launch: launchStreamJSON, ReadLine: readStreamJSON, WithImages: streamJSONMessage}
}

func launchStreamJSON(l Launch, p Print) Launch {
	flags := []string{"--print", "--output-format", "stream-json", "--verbose"}
	if p.Schema != "" {
		flags = append(flags, "--json-schema", p.Schema)
	}
	if len(p.Images) > 0 {
		flags = append(flags, "--input-format", "stream-json")
	}
	l.Args = append(flags, l.Args...)
	return l
}

func streamJSONMessage(prompt string, images []PrintImage) (string, error) {
	type object = map[string]any
	var content []object
	for _, image := range images {
		content = append(content, object{"type": "image", "source": object{"type": "base64", "media_type": image.MediaType, "data": image.Data}})
	}
	content = append(content, object{"type": "text", "text": prompt})
	line, err := json.Marshal(object{"type": "user", "message": object{"role": "user", "content": content}})
	return string(line) + "\n", err
}

func readStreamJSON(line string) Printed {
	event := gjson.Parse(line)
	printed := Printed{Session: event.Get("session_id").Str}
	switch role := event.Get("type").Str; role {
	case "system":
		printed.Settings = SessionSettings{Model: event.Get("model").Str, Mode: event.Get("permissionMode").Str}
	case "result":
		printed.End = readResult(event)
		printed.Denials = readDenials(event)
	case "assistant", "user":
		printed.addMessage(role, event)
	}
	return printed
}

func (p *Printed) addMessage(role string, event gjson.Result) {
	if event.Get("message.model").Str == "<synthetic>" {
		return // It is the text of an error, which the result repeats.
	}
	parentCall := event.Get("parent_tool_use_id").Str
	for _, block := range event.Get("message.content").Array() {
		// A block with a parent is a subagent's, unless it is that call's own result.
		if parentCall == "" || parentCall == block.Get("tool_use_id").Str {
			p.addBlock(role, block)
		}
	}
}

func (p *Printed) addBlock(role string, block gjson.Result) {
	switch block.Get("type").Str {
	case "text":
		if role == "assistant" {
			p.Say(api.MessageAnswer, block.Get("text").Str)
		}
	case "thinking":
		p.Say(api.MessageThinking, block.Get("thinking").Str)
	case "tool_use":
		p.Call(block.Get("name").Str, block.Get("id").Str, block.Get("input").Raw)
	case "tool_result":
		content := block.Get("content")
		text := content.Str
		if content.IsArray() {
			text = strings.Join(stringsOf(content.Get("#.text")), "\n")
		}
		p.Result("", block.Get("tool_use_id").Str, text, block.Get("is_error").Bool())
	}
}

func readResult(event gjson.Result) *PrintResult {
	result := &PrintResult{
		Text:           event.Get("result").Str,
		Subtype:        event.Get("subtype").Str,
		Errors:         stringsOf(event.Get("errors")),
		TerminalReason: event.Get("terminal_reason").Str,
		StopReason:     event.Get("stop_reason").Str,
	}
	result.Failed = event.Get("is_error").Bool() || strings.HasPrefix(result.Subtype, "error")
	if result.Failed && len(result.Errors) == 0 && result.Text != "" {
		result.Errors = []string{result.Text}
	}
	if output := event.Get("structured_output"); output.Type != gjson.Null {
		result.Structured = json.RawMessage(output.Raw)
	}
	if turns := event.Get("num_turns"); turns.Type == gjson.Number {
		result.Turns = new(turns.Int())
	}
	if cost := event.Get("total_cost_usd"); cost.Type == gjson.Number {
		result.CostUSD = new(cost.Num)
	}
	return result
}

func readDenials(event gjson.Result) []Denial {
	var denials []Denial
	for _, denied := range event.Get("permission_denials").Array() {
		denial := Denial{Tool: denied.Get("tool_name").Str, CallID: denied.Get("tool_use_id").Str}
		if input := denied.Get("tool_input"); input.Exists() {
			denial.Input = json.RawMessage(input.Raw)
		}
		denials = append(denials, denial)
	}
	return denials
}

func stringsOf(list gjson.Result) []string {
	var texts []string
	for _, item := range list.Array() {
		texts = append(texts, item.String())
	}
	return texts
}
