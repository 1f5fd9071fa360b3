package codex

import (
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
)

// printLaunch uses `codex exec`, which resumes by a subcommand of its own.
func printLaunch(l agent.Launch, p agent.Print) agent.Launch {
	flags, last := []string{"--json"}, []string{"-"}
	if p.SchemaFile != "" {
		flags = append(flags, "--output-schema", p.SchemaFile)
	}
	if p.Trust {
		flags = append(flags, "--skip-git-repo-check")
	}
	if l.Resume != "" {
		last, l.Resume = []string{"resume", l.Resume, "-"}, ""
	}
	l.Args = slices.Concat([]string{"exec"}, flags, l.Args, last)
	return l
}

// readPrinted reads a line of `codex exec --json`.
func readPrinted(line string) agent.Printed {
	event := gjson.Parse(line)
	printed := agent.Printed{Session: event.Get("thread_id").Str}
	switch kind := event.Get("type").Str; kind {
	case "item.started", "item.completed":
		readItem(&printed, event.Get("item"), kind == "item.completed")
	case "turn.completed":
		printed.End = &agent.PrintResult{Subtype: "success"}
	case "turn.failed":
		printed.End = &agent.PrintResult{Subtype: "error", Failed: true, Errors: []string{event.Get("error.message").Str}}
	}
	return printed
}

func readItem(p *agent.Printed, item gjson.Result, completed bool) {
	kind, id, status := item.Get("type").Str, item.Get("id").Str, item.Get("status").Str
	input := item.Get("{command,changes,server,tool,arguments,query,prompt}").Raw
	switch {
	case kind == "agent_message" && completed:
		p.Say(agent.MessageAnswer, item.Get("text").Str)
	case kind == "reasoning" && completed:
		p.Say(agent.MessageThinking, item.Get("text").Str)
	case status == "": // not a tool
	case !completed:
		p.Call(kind, id, input)
	default:
		p.Result(kind, id, item.Get("aggregated_output").Str, status != "completed")
		// A command that failed with no exit code never ran.
		if status == "declined" || kind == "command_execution" && status == "failed" && item.Get("exit_code").Type == gjson.Null {
			p.Denials = []agent.Denial{{Tool: kind, CallID: id, Input: json.RawMessage(input)}}
		}
	}
}
