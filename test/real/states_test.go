//go:build real

package real

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/internal/testkit"
)

// A scene is steps on one pane and every state that they must cause, in order.
// A step is a prompt, a /command, ":KEY", "+TEXT" to paste, "=STATE" to wait for,
// "~TEXT" to see on the screen, or "!ANSWER". The states are a regular
// expression: those in brackets are so brief that only a slow machine shows them.
type scene struct {
	name, only string // only names the one agent that it is for
	steps      []string
	states     string
	check      func(api.Pane) bool
}

func failed(kind api.FailureKind) func(api.Pane) bool {
	return func(p api.Pane) bool { return p.Error != nil && p.Error.Kind == kind && p.Error.Text != "" }
}

func said(text string) func(api.Pane) bool {
	return func(p api.Pane) bool { return strings.HasSuffix(string(p.LastMessage), text) }
}

var turnScenes = []scene{
	{"slow turn", "", []string{"[slow 1]"}, "working done", func(p api.Pane) bool {
		return said("slow done")(p) && p.Model != "" && p.PermissionMode != "" && p.Tokens != nil
	}},
	{"allowed", "", []string{"[run sleep 2; echo hi; false]", "=question", "!allow"}, "working question working done", func(p api.Pane) bool {
		return strings.Contains(string(p.LastMessage), "hi") && p.Background == 0
	}},
	{"denied", "", []string{"[write no.txt]", "=question", "!deny"}, "working question( working)? idle", nil},
	{"Esc at a dialog", "", []string{"[run echo no]", "=question", ":Escape"}, "working question( working)? idle", nil},
	{"Esc in a stream", "", []string{"[slow 60]", "=working", "~word19", ":Escape"}, "working idle", nil},
	{"question", "", []string{"[ask] [slow 1]", "=question", "!2"}, "working question working done", nil},
	{"Esc at a question", "", []string{"[ask]", "=question", ":Escape"}, "working question( working)? idle", func(p api.Pane) bool { return p.Title != "" }},
	{"rate limit", "", []string{"[fail 429]"}, "working error", failed(api.FailureRateLimit)},
}

var longerScenes = []scene{
	{"subagent", "", []string{"[sub 2]"}, "working done", said("sub done")},
	{"queued prompt", "claude", []string{"[slow 3]", "=working", "+[slow 1] [say second]", ":Enter"}, "working done", said("second")},
	{"queued prompt", "codex", []string{"[slow 3]", "=working", "+[slow 1] [say second]", ":Tab"}, "working done", said("second")},
	{"compact", "", []string{"/compact"}, "working done", nil},
	{"new conversation", "claude", []string{"/clear"}, "idle", func(p api.Pane) bool { return p.LastMessage == "" }},
	{"new conversation", "codex", []string{"/new", "=question", "!1"}, "question( done)? idle", func(p api.Pane) bool { return p.LastMessage == "" }},
	{"server error", "", []string{"[fail 500]"}, "working error", failed(api.FailureOther)},
	{"background job", "", []string{"[bg sleep 300]", "=question", "!allow"}, "working question( working)? done", func(p api.Pane) bool { return p.Background == 1 }},
	{"expired login", "", []string{"[fail 401]"}, "working error", failed(api.FailureAuth)},
}

func play(t *testing.T, h *testkit.Home, pane, agent string, scenes []scene) {
	t.Helper()
	for _, s := range scenes {
		if s.only != "" && s.only != agent {
			continue
		}
		before := len(h.States(pane))
		for _, step := range s.steps {
			take(h, pane, step)
		}
		last := s.states[strings.LastIndex(s.states, " ")+1:]
		var got string
		h.Eventually(s.name+" ends in "+last, func() bool {
			got = strings.Trim(fmt.Sprint(h.States(pane)[before:]), "[]")
			return strings.HasSuffix(got, last)
		})
		if !regexp.MustCompile("^" + s.states + "$").MatchString(got) {
			t.Fatalf("%s went %q, want %q", s.name, got, s.states)
		}
		if s.check != nil {
			h.AwaitPane(pane, "show the end of "+s.name, s.check)
		}
	}
}

func take(h *testkit.Home, pane, step string) {
	switch rest := step[1:]; step[0] {
	case ':':
		h.Run("keys", pane, rest)
	case '+':
		h.Run("keys", pane, "--literal", "\x1b[200~"+rest+" \x1b[201~")
		h.AwaitText(pane, rest)
	case '=':
		h.Await(pane, api.State(rest))
	case '~':
		h.AwaitText(pane, rest)
	case '!':
		h.Run("answer", pane, rest)
	default:
		h.Run("send", pane, step, fmt.Sprint("--command=", step[0] == '/'))
	}
}

func TestStatesInFortyColumns(t *testing.T) {
	t.Parallel()
	for name, scenes := range map[string][]scene{"turns": turnScenes, "longer": longerScenes} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			interactive(t, func(t *testing.T, agent string) {
				h := testkit.NewReal(t)
				pane := h.Open("--size", "40x24", "--record", h.Path("~/recording"), agent)
				play(t, h, pane, agent, scenes)
				replays(t, h, pane, agent)
			})
		})
	}
}

// replays checks that the pane's recording gives the states that were shown.
func replays(t *testing.T, h *testkit.Home, pane, agent string) {
	t.Helper()
	var got []api.State
	for line := range strings.Lines(h.Run("replay", "--agent", agent, h.Path("~/recording"))) {
		var change struct{ State api.State }
		if err := json.Unmarshal([]byte(line), &change); err != nil {
			t.Fatal(err)
		}
		got = append(got, change.State)
	}
	want := h.States(pane)
	// A live pane also works while its answer is read, which shows if the turn ends right after its question.
	spell := func(states []api.State) string {
		return strings.ReplaceAll(fmt.Sprint(states), "question working done", "question done")
	}
	if spell(got[1:]) != spell(want[slices.Index(want, api.StateIdle):]) {
		t.Errorf("it replays as\n%v, but was\n%v", got, want)
	}
}

func TestStatesOfAnAgentTypedIntoAShell(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		pane := h.Open()
		h.Run("keys", pane, agent, "Enter")
		h.AwaitPane(pane, "hold an idle agent", func(p api.Pane) bool { return string(p.Agent) == agent && p.State == api.StateIdle })
		play(t, h, pane, agent, turnScenes[1:3])
		if h.Pane(pane).SessionID == "" {
			t.Error("its session is not known")
		}
		take(h, pane, map[string]string{"claude": "/exit", "codex": "/quit"}[agent])
		h.AwaitPane(pane, "be a shell again", func(p api.Pane) bool { return p.Agent == "" && p.State == api.StateIdle })
	})
}

func TestANestedAgentLeavesThePaneAlone(t *testing.T) {
	t.Parallel()
	h := testkit.NewReal(t)
	pane := h.Open("claude")
	session := h.AwaitPane(pane, "have a session", func(p api.Pane) bool { return p.SessionID != "" }).SessionID
	play(t, h, pane, "claude", []scene{{
		"nested", "", []string{"[run sleep 1; claude -p inner </dev/null]", "=question", "!allow"}, "working question working done",
		func(p api.Pane) bool { return said("ran: echo: inner")(p) && p.SessionID == session },
	}})
}

func TestStatesFromStartUpToAKill(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t, testkit.Untrusted)
		pane := h.Run("new", "--size", "40x24", agent)
		if q := h.Await(pane, api.StateQuestion).Question; q.Kind != api.KindTrust || len(q.Options) != 2 {
			t.Fatalf("it asks %+v", q)
		}
		h.Run("answer", pane, "allow")
		h.Await(pane, api.StateIdle)
		play(t, h, pane, agent, []scene{{name: "first turn", steps: []string{"[say hello]"}, states: "working done"}})

		before := len(h.States(pane))
		h.Run("restart", pane)
		h.Await(pane, api.StateIdle)
		if resumed := h.States(pane)[before:]; slices.Contains(resumed, api.StateWorking) || slices.Contains(resumed, api.StateDone) {
			t.Errorf("the resume went %v", resumed)
		}

		take(h, pane, "[slow 60]")
		pid := *h.Await(pane, api.StateWorking).PID
		h.Kill(slices.DeleteFunc(h.Processes(), func(id proc.ID) bool { return id.PID != pid })...)
		if code := *h.Await(pane, api.StateExited).ExitCode; code != 137 {
			t.Errorf("the exit code is %d", code)
		}
	})
}
