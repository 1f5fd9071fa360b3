package model

import (
	"strings"

	"github.com/hailmux/hailmux/internal/sim/script"
)

// The arguments of two directives can ask for more than the simulated agents do:
//
//	[run mcp__SERVER__TOOL]  calls that tool of an MCP server, with no arguments
//	[run CMD ||| CMD]        has Codex ask for several commands side by side
//	[sub [DIRECTIVE]]        gives the subagent that prompt

const sideBySide = " ||| "

func callsMCP(step script.Step) bool {
	return step.Verb == script.Run && strings.HasPrefix(step.Arg, "mcp__")
}

func subagentPrompt(step script.Step) string {
	if script.Steered(step.Arg) {
		return step.Arg
	}
	return "[slow " + step.Arg + "]"
}
