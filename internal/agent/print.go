package agent

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/api"
)

// PrintMode runs an agent for one turn without its interface.
type PrintMode struct {
	Launch   func(Launch, Print) Launch
	ReadLine func(line string) Printed
}

// StreamJSON is the print mode that several agents share.
func StreamJSON() PrintMode {
	return PrintMode{Launch: printStreamJSON, ReadLine: readStreamJSON}
}

// Print changes l so that the agent reads a prompt on stdin and reports in JSON Lines.
func (a *Agent) Print(l Launch, p Print) (Launch, error) {
	if a.PrintMode.Launch == nil {
		return l, api.Errorf(api.CodeUsage, "%s has no print mode; run it in a pane instead", a.Name)
	}
	return a.PrintMode.Launch(l, p), nil
}

// ReadPrinted reads one of those lines, which is a JSON object.
func (a *Agent) ReadPrinted(line string) Printed {
	if a.PrintMode.ReadLine == nil {
		return Printed{}
	}
	return a.PrintMode.ReadLine(line)
}

// Print is what a print run asks for beyond its launch.
type Print struct {
	Schema, SchemaFile string // a JSON schema for the answer, and the file that holds it
	Trust              bool   // work in a folder that the agent does not trust
}

// Printed is what one line of print mode says.
type Printed struct {
	Record  // only its Messages
	Session string
	Denials []Denial
	End     *PrintResult // on a line that ends a turn
}

// Denial is a tool call that print mode refused, having nobody to ask.
type Denial struct {
	Tool   string          `json:"tool"`
	CallID string          `json:"toolCallId"`
	Input  json.RawMessage `json:"input"`
}

// PrintResult is the agent's own account of a turn. What it does not report is zero.
type PrintResult struct {
	Failed                              bool
	Errors                              []string
	Text                                string
	Structured                          json.RawMessage
	Subtype, TerminalReason, StopReason string
	Turns                               *int64
	CostUSD                             *float64
}

func printStreamJSON(l Launch, p Print) Launch {
	mode := []string{"--print", "--output-format", "stream-json", "--verbose"}
	if p.Schema != "" {
		mode = append(mode, "--json-schema", p.Schema)
	}
	l.Args = append(mode, l.Args...)
	return l
}

func readStreamJSON(line string) Printed {
	event := gjson.Parse(line)
	printed := Printed{Session: event.Get("session_id").Str}
	kind, parent := event.Get("type").Str, event.Get("parent_tool_use_id").Str
	if kind == "result" {
		printed.readResult(event)
		return printed
	}
	// A synthetic message is an error's text, which the result repeats.
	if kind != "assistant" && kind != "user" || event.Get("message.model").Str == "<synthetic>" {
		return printed
	}
	for _, block := range event.Get("message.content").Array() {
		// With a parent it is a subagent's, unless it is that call's own result.
		if parent == "" || parent == block.Get("tool_use_id").Str {
			printed.readBlock(block, kind == "assistant")
		}
	}
	return printed
}

func (p *Printed) readBlock(block gjson.Result, assistant bool) {
	switch block.Get("type").Str {
	case "text":
		if assistant {
			p.Say(MessageAnswer, block.Get("text").Str)
		}
	case "thinking":
		p.Say(MessageThinking, block.Get("thinking").Str)
	case "tool_use":
		p.Call(block.Get("name").Str, block.Get("id").Str, block.Get("input").Raw)
	case "tool_result":
		content := block.Get("content")
		texts := []string{content.Str}
		if content.IsArray() {
			texts = stringsOf(content.Get("#.text"))
		}
		p.Result("", block.Get("tool_use_id").Str, strings.Join(texts, "\n"), block.Get("is_error").Bool())
	}
}

func (p *Printed) readResult(event gjson.Result) {
	r := &PrintResult{
		Text: event.Get("result").Str, Subtype: event.Get("subtype").Str, Errors: stringsOf(event.Get("errors")),
		TerminalReason: event.Get("terminal_reason").Str, StopReason: event.Get("stop_reason").Str,
	}
	r.Failed = event.Get("is_error").Bool() || strings.HasPrefix(r.Subtype, "error")
	if r.Failed && len(r.Errors) == 0 && r.Text != "" {
		r.Errors = []string{r.Text}
	}
	if output := event.Get("structured_output"); output.Type != gjson.Null {
		r.Structured = json.RawMessage(output.Raw)
	}
	if turns := event.Get("num_turns"); turns.Type == gjson.Number {
		r.Turns = new(turns.Int())
	}
	if cost := event.Get("total_cost_usd"); cost.Type == gjson.Number {
		r.CostUSD = &cost.Num
	}
	for _, denied := range event.Get("permission_denials").Array() {
		denial := Denial{Tool: denied.Get("tool_name").Str, CallID: denied.Get("tool_use_id").Str}
		if input := denied.Get("tool_input"); input.Exists() {
			denial.Input = json.RawMessage(input.Raw)
		}
		p.Denials = append(p.Denials, denial)
	}
	p.End = r
}

func stringsOf(list gjson.Result) (texts []string) {
	for _, item := range list.Array() {
		texts = append(texts, item.String())
	}
	return texts
}
