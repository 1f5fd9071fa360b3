package dialect

import (
	"fmt"
	"strings"

	"github.com/hailmux/hailmux/internal/sim/script"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// previewRows is how many lines of a file to be written are shown.
const previewRows = 6

// Call is one call of a tool: Run, Write or Ask.
type Call struct {
	script.Step
	ID     string
	Path   string // the absolute path of Write's file
	Output string
}

// CommonTool names a call and its input as several agents do.
func (c *Call) CommonTool() (name string, input Object) {
	switch c.Verb {
	case script.Run:
		return "Bash", Object{"command": c.Arg, "description": "Run the command"}
	case script.Write:
		return "Write", Object{"file_path": c.Path, "content": c.Content}
	}
	question := Question()
	question["multiSelect"] = c.Arg == "multi"
	questions := []Object{question}
	if c.Arg == "form" {
		sizes := []Object{{"label": "S", "description": "Small."}, {"label": "L", "description": "Large."}}
		questions = append(questions, Object{"question": "Which size?", "header": "Size", "options": sizes, "multiSelect": false})
	}
	return "AskUserQuestion", Object{"questions": questions}
}

// Question is the script's question as a tool's input words it.
func Question() Object {
	var options []Object
	for _, colour := range script.Colours() {
		options = append(options, Object{"label": colour, "description": "Pick " + colour + "."})
	}
	return Object{"question": script.Question, "header": script.Header, "options": options}
}

// Preview returns the command that a call runs or the first lines that it
// writes, safe to show, with indent before each row.
func (c *Call) Preview(indent string) []string {
	var rows []string
	if c.Verb == script.Run {
		for line := range strings.SplitSeq(plain.Text(c.Arg), "\n") {
			rows = append(rows, indent+line)
		}
		return rows
	}
	lines := strings.Split(strings.TrimSpace(plain.Text(c.Content)), "\n")
	for i, line := range lines[:min(len(lines), previewRows)] {
		number := fmt.Sprintf("%2d ", i+1)
		rows = append(rows, indent+Grey.On(number)+Green.On(line))
	}
	return rows
}
