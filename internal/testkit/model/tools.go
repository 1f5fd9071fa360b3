package model

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
)

// toolForm is one way to carry out a step. Two agents may use one name with different parameters.
type toolForm struct {
	name      string
	parameter string // which tells this form from others of that name
	input     object
}

// offeredTool is the call that a step makes with the tools that the request offers.
// The name is empty if it makes none.
func (x *exchange) offeredTool(step script.Step) (name, arguments string) {
	tools := x.offeredTools()
	for _, form := range toolForms(step) {
		fits := func(tool gjson.Result) bool {
			return tool.Get("name").Str == form.name && tool.Get("parameters*.properties."+form.parameter).Exists()
		}
		if slices.ContainsFunc(tools, fits) {
			return form.name, dialect.JSON(form.input)
		}
	}
	return x.commonTool(step)
}

// offeredTools returns the tools of a request for Chat Completions or for Gemini.
func (x *exchange) offeredTools() []gjson.Result {
	return append(x.request.Get("tools.#.function").Array(), x.request.Get("tools.#.functionDeclarations|@flatten").Array()...)
}

// toolForms lists how Gemini CLI, Copilot CLI, opencode and pi take a step.
func toolForms(step script.Step) []toolForm {
	switch step.Verb {
	case script.Run:
		described := object{"command": step.Arg, "description": "Run the command"}
		return []toolForm{
			{"run_shell_command", "command", described},
			{"bash", "description", described},
			{"bash", "command", object{"command": step.Arg}},
		}
	case script.Background:
		return []toolForm{{"bash", "mode", object{"command": step.Arg, "description": "Start the job", "mode": "async"}}}
	case script.Write:
		return []toolForm{
			{"write_file", "file_path", object{"file_path": step.Arg, "content": script.Content}},
			{"create", "file_text", object{"path": step.Arg, "file_text": script.Content}},
			{"write", "filePath", object{"filePath": step.Arg, "content": script.Content}},
			{"write", "path", object{"path": step.Arg, "content": script.Content}},
		}
	case script.Ask:
		return askForms(step.Arg)
	case script.Workflow: // Its nearest kin is a subagent that outlives the turn.
		input := object{"description": "Work a while", "prompt": subagentPrompt(step), "agent_type": "general-purpose", "name": "helper", "mode": "background"}
		return []toolForm{{"task", "agent_type", input}}
	case script.Subagent:
		const purpose = "Work a while"
		prompt := subagentPrompt(step)
		return []toolForm{
			{"task", "subagent_type", object{"description": purpose, "prompt": prompt, "subagent_type": "general"}},
			{"task", "agent_type", object{"description": purpose, "prompt": prompt, "agent_type": "general-purpose", "name": "helper"}},
		}
	}
	return nil
}

func askForms(form string) []toolForm {
	takesSeveral := form == "multi"
	typed := dialect.Question()
	typed["type"] = "choice"
	typed["multiSelect"] = takesSeveral
	plain := dialect.Question()
	plain["multiple"] = takesSeveral
	field := object{"type": "string", "title": script.Header, "enum": script.Colours()}
	if form == "text" {
		delete(field, "enum")
	}
	if takesSeveral {
		field = object{"type": "array", "title": script.Header, "items": object{"type": "string", "enum": script.Colours()}}
	}
	return []toolForm{
		{"ask_user", "questions", object{"questions": []object{typed}}},
		{"ask_user", "requestedSchema", object{"message": script.Question, "requestedSchema": object{"properties": object{"colour": field}}}},
		{"question", "questions", object{"questions": []object{plain}}},
	}
}
