package codex

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// printLaunch uses `codex exec`, which resumes by a subcommand of its own.
func printLaunch(l agent.Launch, p agent.Print) agent.Launch {
	args := []string{"exec", "--json"}
	if p.SchemaFile != "" {
		args = append(args, "--output-schema", p.SchemaFile)
	}
	if p.Trust {
		args = append(args, "--skip-git-repo-check")
	}
	args = append(args, l.Args...)
	if l.Resume != "" {
		args = append(args, "resume", l.Resume)
		l.Resume = ""
	}
	for _, image := range p.Images {
		args = append(args, "--image="+image.File) // As two words, it would take the next one too.
	}
	const promptOnStdin = "-"
	args = append(args, promptOnStdin)
	l.Args = args
	return l
}

// promptWithImages leaves the images to the command line, on which a comma parts two paths.
func promptWithImages(prompt string, images []agent.PrintImage) (string, error) {
	if file := images[0].File; strings.Contains(file, ",") {
		return "", api.Errorf(api.CodeUsage, "Codex cannot read an image from %s in print mode, since that path has a comma; run it in a pane instead", filepath.Dir(file))
	}
	return prompt, nil
}

// readPrinted reads a line of `codex exec --json`.
func readPrinted(line string) agent.Printed {
	event := gjson.Parse(line)
	printed := agent.Printed{Session: event.Get("thread_id").Str}
	item := event.Get("item")
	switch event.Get("type").Str {
	case "item.started":
		if isToolItem(item) {
			printed.Call(item.Get("type").Str, item.Get("id").Str, toolInput(item))
		}
	case "item.completed":
		readCompletedItem(&printed, item)
	case "turn.completed":
		printed.End = &agent.PrintResult{Subtype: "success"}
	case "turn.failed":
		printed.End = &agent.PrintResult{Subtype: "error", Failed: true, Errors: []string{event.Get("error.message").Str}}
	}
	return printed
}

func readCompletedItem(p *agent.Printed, item gjson.Result) {
	kind := item.Get("type").Str
	switch {
	case kind == "agent_message":
		p.Say(api.MessageAnswer, item.Get("text").Str)
	case kind == "reasoning":
		p.Say(api.MessageThinking, item.Get("text").Str)
	case isToolItem(item):
		id := item.Get("id").Str
		failed := item.Get("status").Str != "completed"
		p.Result(kind, id, item.Get("aggregated_output").Str, failed)
		if wasDenied(item) {
			p.Denials = []agent.Denial{{Tool: kind, CallID: id, Input: json.RawMessage(toolInput(item))}}
		}
	}
}

// isToolItem goes by the status, which only a tool's item has.
func isToolItem(item gjson.Result) bool { return item.Get("status").Str != "" }

func toolInput(item gjson.Result) string {
	return item.Get("{command,changes,server,tool,arguments,query,prompt}").Raw
}

func wasDenied(item gjson.Result) bool {
	switch item.Get("status").Str {
	case "declined":
		return true
	case "failed":
		// A command that failed with no exit code never ran.
		return item.Get("type").Str == "command_execution" && item.Get("exit_code").Type == gjson.Null
	}
	return false
}
