package model

import (
	"encoding/json"
	"path/filepath"
	"regexp"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
)

// structuredOutput is the step that hands over the value for a schema.
const structuredOutput script.Verb = "structured"

var workingDirectory = regexp.MustCompile(`[Ww]orking directory: (/[^\\"]*)`)

// plan returns the steps of the next reply to a prompt. Only the last can be a
// tool. answerOf gives the answer to the prompt's nth tool, if that has run.
func plan(prompt string, answerOf func(n int, tool script.Step) (answer script.Step, ran bool)) []script.Step {
	var steps []script.Step
	toolsRun := 0
	for _, step := range script.Parse(prompt) {
		if !step.IsTool() {
			steps = append(steps, step)
			continue
		}
		answer, ran := answerOf(toolsRun, step)
		if !ran {
			return append(steps, step)
		}
		// What came before the tool was sent in an earlier reply.
		steps = []script.Step{answer}
		toolsRun++
	}
	return steps
}

func say(text string) script.Step { return script.Step{Verb: script.Say, Arg: text} }

// sayOnly is a reply that says one thing.
func sayOnly(text string) []script.Step { return []script.Step{say(text)} }

// commonTool is the call that a step makes, for the agents that share their
// tools' names. The name is empty if it makes none.
func (x *exchange) commonTool(step script.Step) (name, arguments string) {
	if callsMCP(step) {
		return step.Arg, "{}"
	}
	switch step.Verb {
	case structuredOutput:
		return "StructuredOutput", step.Arg
	case script.Subagent:
		return "Agent", dialect.JSON(object{"description": "Work a while", "prompt": subagentPrompt(step), "subagent_type": "general-purpose"})
	case script.Workflow, script.Cron:
		return backgroundTool(step)
	case script.Background:
		return "Bash", dialect.JSON(object{"command": step.Arg, "description": "Start the job", "run_in_background": true})
	case script.Run, script.Write, script.Ask:
		step.Content = script.Content
		call := dialect.Call{Step: step, Path: filepath.Join(lastMatch(workingDirectory, x.request.Raw), step.Arg)}
		name, input := call.CommonTool()
		return name, dialect.JSON(input)
	}
	return "", ""
}

// structuredValue returns a prompt's [json] directive, or else a small value that fits the schema.
func structuredValue(prompt string, schema gjson.Result) string {
	for _, step := range script.Parse(prompt) {
		if step.Verb == script.JSON {
			return step.Arg
		}
	}
	data, _ := json.Marshal(exampleOf(schema))
	return string(data)
}

func exampleOf(schema gjson.Result) any {
	if first := schema.Get("enum.0"); first.Exists() {
		return first.Value()
	}
	// The type may be one name or a list of them.
	switch schema.Get("type|@values|0").String() {
	case "string":
		return sessionTitle
	case "integer", "number":
		return 1
	case "boolean":
		return true
	case "array":
		return []any{}
	}
	value := object{}
	for name, property := range schema.Get("properties").Map() {
		value[name] = exampleOf(property)
	}
	return value
}
