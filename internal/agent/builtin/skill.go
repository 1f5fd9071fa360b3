package builtin

import _ "embed"

// Skill is the guide that teaches an agent to use hailmux, in the form that the agents load.
//
//go:embed SKILL.md
var Skill string
