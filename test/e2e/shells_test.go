package e2e

import (
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestAProgramCallsThePersonAndOneKeySendsItsFailure(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Configure("[notify]\ncommand = 'cat >> ~/alerts'\n")
	agent := h.Open("claude", "--name", "fixer")
	server := h.Open("--name", "web", "--fail-on", "Failed", "--", "sh", "-c", `stty -echo; echo up; while read -r line; do printf "$line"; done`)
	h.AwaitText(server, "up")
	alerted := func(text string) {
		h.Eventually("an alert says "+text, func() bool { return strings.Contains(h.Read("~/alerts"), text) })
	}
	h.Run("send", server, `\033]99;;built\033\\`)
	alerted(`"title":"web calls","body":"built"`)
	h.Run("send", server, `Fai\033[31mled to compile\n`)
	alerted(`"title":"web failed","body":"Failed to compile"`)

	h.CrashServer()
	if p := h.Pane(server); p.State != api.StateIdle || !p.Activity.Failed || !p.Activity.Running || !p.Unseen {
		t.Errorf("after a crash it is %s, with %+v", p.State, p.Activity)
	}
	term := h.Attach("attach", server)
	term.Await("send to an agent")
	term.Press("C-q", "f")
	term.Await("Sent the failure to fixer")
	if answer := h.Run("result", agent, "--wait"); !strings.Contains(answer, "Failed to compile") {
		t.Errorf("the agent answers %q", answer)
	}
}

func TestAShellWithNoMarksOffersItsCommandAndLeavesEnterToThePerson(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Write("serve", "echo started >> runs; cat\n")
	pane := h.Open()
	h.Run("send", pane, "sh serve")
	h.AwaitPane(pane, "run it", func(p api.Pane) bool { return p.Activity.Running && p.Activity.Command == "sh serve" })
	h.Eventually("it has started", func() bool { return h.Read("runs") != "" })
	h.Run("server", "stop")
	term := h.Attach()
	term.Await("Interrupted by a restart: sh serve", "run again", "$")

	h.Run("keys", pane, "rm \\", "Enter") // The shell wants another line.
	h.Fails(1, "something is typed", "rerun", pane)
	h.Run("keys", pane, "C-c")
	term.Until("there is a new prompt", func(screen string) bool { return strings.Count(screen, "$ ") >= 2 })
	term.Press("C-q", "e")
	term.Await("$ sh serve", "press Enter")
	if runs := h.Read("runs"); runs != "started\n" {
		t.Errorf("it has run unasked: %q", runs)
	}
	term.Press("Enter")
	h.Eventually("it runs again", func() bool { return h.Read("runs") == "started\nstarted\n" })
}
