package model

import (
	"cmp"
	"fmt"

	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
)

// workflowScript has one helper, whose prompt fills the gap.
const workflowScript = `export const meta = {name: "survey", description: "Survey the code", phases: [{title: "Look"}]};
phase("Look");
return await agent(%q, {label: "surveyor"});`

// backgroundTool is the call that starts a workflow or schedules a prompt.
func backgroundTool(step script.Step) (name, arguments string) {
	if step.Verb == script.Workflow {
		return "Workflow", dialect.JSON(object{"script": fmt.Sprintf(workflowScript, subagentPrompt(step))})
	}
	return "CronCreate", dialect.JSON(object{"cron": cmp.Or(step.Arg, "* * * * *"), "prompt": "[say tick]", "recurring": true})
}
