package hookrelay

import (
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/agent/builtin"
	"github.com/hailmux/hailmux/internal/api"
)

func TestAnAgentIsKnownByItsCommandLine(t *testing.T) {
	for line, want := range map[string]string{
		"claude --resume x":                "claude --resume x",
		"node /usr/lib/codex.js exec hi":   "codex exec hi",
		"node --no-warnings /bin/cbc -p x": "codebuddy -p x",
		"/bin/sh /home/dev/bin/claude":     "",
		"git commit -m claude":             "",
	} {
		var got string
		if a, args := builtin.Agents().Recognise(strings.Fields(line)); a != nil {
			got = a.Name + " " + strings.Join(args, " ")
		}
		if got != want {
			t.Errorf("%q is %q, want %q", line, got, want)
		}
	}
}

func TestAnAgentRunByAnAgentIsNested(t *testing.T) {
	const root = 10
	agent := func(pid, session int, name string, interactive bool) api.Process {
		return api.Process{PID: pid, Session: session, Agent: name, Interactive: interactive}
	}
	shell, outer := api.Process{PID: 20, Session: 20}, agent(root, root, "codex", true)
	for name, c := range map[string]struct {
		line           []api.Process
		inside, nested bool
	}{
		"the pane's own":         {[]api.Process{shell, outer}, true, false},
		"behind its launcher":    {[]api.Process{shell, agent(11, root, "codex", true), outer}, true, false},
		"run by a tool":          {[]api.Process{agent(21, 20, "codex", true), shell, outer}, true, true},
		"run with no shell":      {[]api.Process{agent(21, root, "codex", false), outer}, true, true},
		"hailmux under an agent": {[]api.Process{outer, {PID: 5}, agent(2, 2, "claude", true)}, true, false},
		"in a container":         {[]api.Process{agent(1, 1, "codex", true)}, false, false},
	} {
		if got := Trace(c.line, root); got.Inside != c.inside || got.Nested != c.nested {
			t.Errorf("%s: %+v", name, got)
		}
	}
}
