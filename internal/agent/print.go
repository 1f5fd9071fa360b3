package agent

import (
	"encoding/json"

	"github.com/hailmux/hailmux/internal/api"
)

// PrintMode runs an agent for one turn without its interface. Callers use
// [Launch.Print] and [Agent.ReadPrinted].
type PrintMode struct {
	Launch   func(Launch, Print) Launch
	ReadLine func(line string) Printed
	// WithImages returns standard input for a prompt that has images. Without it, the agent takes none.
	WithImages func(prompt string, images []PrintImage) (string, error)
}

// PrintInput returns what the agent reads in print mode.
func (a *Agent) PrintInput(prompt string, p Print) (string, error) {
	switch {
	case len(p.Images) == 0:
		return prompt, nil
	case a.PrintMode.WithImages == nil:
		return "", api.Errorf(api.CodeUsage, "%s takes no image in print mode; name the file in the prompt instead", a.Label)
	}
	return a.PrintMode.WithImages(prompt, p.Images)
}

// ReadPrinted reads one line of print mode, which is a JSON object.
func (a *Agent) ReadPrinted(line string) Printed {
	if a.PrintMode.ReadLine == nil {
		return Printed{}
	}
	return a.PrintMode.ReadLine(line)
}

// Print is what a print run asks for beyond its launch.
type Print struct {
	Schema     string // a JSON schema for the answer
	SchemaFile string // the file that holds that schema
	Trust      bool   // work in a folder that the agent does not trust
	Images     []PrintImage
}

// PrintImage is an image for the prompt, and the file that holds it.
type PrintImage struct {
	File      string
	MediaType string
	Data      []byte
}

// Printed is what one line of print mode says.
type Printed struct {
	Record  // Only its Messages are set.
	Session string
	// Settings are those that the agent reports as it starts.
	Settings SessionSettings
	Denials  []Denial
	End      *PrintResult // on a line that ends a turn
}

// Denial is a tool call that print mode refused, having nobody to ask.
type Denial struct {
	Tool   string          `json:"tool"`
	CallID string          `json:"toolCallId"`
	Input  json.RawMessage `json:"input"`
}

// PrintResult is the agent's own account of a turn. What it does not report is zero.
type PrintResult struct {
	Failed         bool
	Errors         []string
	Text           string
	Structured     json.RawMessage
	Subtype        string
	TerminalReason string
	StopReason     string
	Turns          *int64
	CostUSD        *float64
}
