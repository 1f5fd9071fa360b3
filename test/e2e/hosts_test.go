package e2e

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/internal/sys/versioned"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestEveryPaneCommandReachesAnotherHost(t *testing.T) {
	t.Parallel()
	near, far := testkit.NewLinked(t)
	near.Setenv("NEAR_SECRET", "hunter2")

	agent := near.Open("claude", "--host", "far", "--cwd", "project", "--name", "there")
	if got := near.Pane(agent); got.ID != "far:p1" || got.Host != "far" || got.Cwd != far.Project {
		t.Errorf("the pane is %+v", got)
	}
	near.Run("send", "far:there", "[run echo hi]")
	near.Run("wait", agent, "--for", "question")
	near.Run("answer", agent, "allow")
	if got := near.Run("result", agent, "--wait"); got != "ran: hi" {
		t.Errorf("the result is %q", got)
	}
	near.Run("rename", agent, "renamed")
	near.Run("explain", "far:renamed")
	near.Terminal(testkit.Window{}, near.Command("head", agent)).Await("ran: hi", "done")

	shell := near.Open("--host", "far")
	near.Run("keys", shell, `echo "[$NEAR_SECRET]"`, "Enter")
	near.AwaitText(shell, "\n[]")
	near.Run("close", shell)
	near.Fails(1, `far: no pane "p2"`, "read", shell)
	near.Eventually("its events should be here", func() bool {
		return strings.Contains(near.Run("events"), `"pane":"far:p2","type":"pane.closed"`)
	})

	near.Run("hosts", "remove", "far")
	near.Eventually("its panes should go", func() bool { return len(near.Panes()) == 0 })
	far.Await("renamed", api.StateDone)
}

func TestARemotePaneIsATileLikeAnyOther(t *testing.T) {
	t.Parallel()
	near, far := testkit.NewLinked(t)
	near.Open("--name", "here", "--", "cat")
	pane := near.Open("--host", "far", "--name", "there", "--beside", "here")
	term := near.Attach("attach", pane)
	term.Await("here", "there", "$")

	term.Type("stty size\r")
	size := far.AwaitPane("there", "take its tile's size", func(p api.Pane) bool { return p.Cols < 100 })
	term.Await(fmt.Sprint(size.Rows, " ", size.Cols))

	for _, h := range []*testkit.Home{near, far} {
		h.Run("server", "restart")
		far.Run("keys", "there", "echo after $((6*7))"+h.Dir[len(h.Dir)-9:], "Enter")
		term.Await("after 42" + h.Dir[len(h.Dir)-9:])
	}
}

func TestAWaitOnAnotherHostOutlastsRestartsAndADroppedLink(t *testing.T) {
	t.Parallel()
	near, far := testkit.NewLinked(t)
	pane := near.Open("claude", "--host", "far", "--cwd", "project")
	sent := near.Start(near.Command("send", pane, "[run echo hi]", "--wait", "--on-question", "wait"))
	far.Await("p1", api.StateQuestion)
	current := func(p api.Pane) bool { return p.StaleSince == nil }

	for _, h := range []*testkit.Home{near, far} {
		h.Run("server", "restart")
		near.Eventually("the link should be back", func() bool { return near.Try("read", pane).Code == 0 })
	}
	near.Write("~/down", "")
	link, _ := strconv.Atoi(strings.TrimSpace(near.Read("~/link")))
	near.Kill(near.Identify(link))
	near.Eventually("two attempts should fail", func() bool { return near.Try("read", pane).Code == 1 && len(near.Read("~/down")) > 1 })
	near.Fails(1, "out of reach", "wait", pane)
	far.Run("answer", "p1", "allow")
	os.Remove(near.Path("~/down"))
	near.Eventually("the link should be back", func() bool { return near.Try("read", pane).Code == 0 && current(near.Pane(pane)) })

	if got := sent(); got.Code != 0 || got.Stdout != "ran: hi\n" {
		t.Errorf("got %+v", got)
	}
}

func TestARemotePaneOpensWhereItWasAskedForAndStaysThere(t *testing.T) {
	t.Parallel()
	near, _ := testkit.NewLinked(t)
	here := near.Open("--", "cat")
	for _, spec := range []api.Spec{{Host: "far", NewTab: true}, {Host: "far", Beside: here, Below: true}} {
		if _, err := testkit.Call(near, api.Open, spec); err != nil {
			t.Fatal(err)
		}
	}
	near.Run("server", "restart")
	near.Run("server", "stop")

	var stored struct {
		Data struct{ Layout layout.Layout }
	}
	if err := (versioned.File{Path: near.Dirs.State + "/panes/desk.json", Version: 2}).Read(&stored); err != nil {
		t.Fatal(err)
	}
	if saved := stored.Data.Layout; len(saved.Tabs) != 2 || !saved.Tabs[0].Manual || fmt.Sprint(saved.Panes()) != "[p1 far:p2 far:p1]" {
		t.Errorf("the layout is %+v, with %v", saved, saved.Panes())
	}
}

func TestARunOnAnotherHostReportsItsMessagesAndHasKeysOfItsOwn(t *testing.T) {
	t.Parallel()
	near, _ := testkit.NewLinked(t)
	near.Run("run", "--run-id", "job", "[say near]")

	got := near.Run("run", "--host", "far", "--cwd", "project", "--run-id", "job", "--output", "jsonl", "[say far]")

	text := strings.Index(got, `"type":"text","text":"far"`)
	if done := strings.Index(got, `"status":"done"`); text < 0 || done < text {
		t.Errorf("the answer should come from the host before its turn is done:\n%s", got)
	}
	if again := near.Run("run", "--host", "far", "--cwd", "./project/", "--run-id", "job", "[say again]"); again != "far" {
		t.Errorf("the repeat gave %q", again)
	}
}
