package conversation_test

// The tests of this package run a conversation in a modelled world, on a clock
// of its own. They cover the packages turns and typing as it uses them.
//
//	person, scripts ──► server ── keys, decisions ──► agent
//	                      ▲                             │
//	                      └─ screen, hooks, transcript ─┘
//
// Every arrow between the server and the agent lags. The agent knows what really
// happened and who pressed each key, and the judge holds that against what the
// callers asked for and were told.
//
//	world_test.go    the parts, and the story that a failure prints
//	clock_test.go    time and chance; lag_test.go has the delays
//	agent_test.go    what the agent does with a prompt; keys_test.go, with a key
//	claude_test.go   how Claude Code looks and reports; codex_test.go, Codex
//	witness_test.go  the ways by which that reaches hailmux
//	server_test.go   the pane's loop; disk_test.go has its saves and crashes
//	callers_test.go  the calls and a person's keys
//	judge_test.go    the promises
//	steering_test.go what both know of a prompt that comes in a turn
//	random_test.go   one random run; model_test.go has thousands
//	story_test.go    a run that a test directs
//
// The other files hold stories of one behaviour each.

import (
	"fmt"
	"strings"
	"time"

	"github.com/hailmux/hailmux/engine"
)

const (
	screenColumns = 60
	tallPane      = 20
	// shortPane has room for Codex's dialog, and none for the receipts above it.
	shortPane = 9
)

// setup is what stays the same throughout a run.
type setup struct {
	flavour flavour
	rows    int
	noHooks bool
	viKeys  bool
}

type world struct {
	*clock
	setup
	lags     lags
	terminal *engine.Terminal
	agent    *modelAgent
	server   *server
	judge    *judge

	// presser is whose key the terminal is encoding now.
	presser author
	// shown is what the terminal shows, which is all that a person knows.
	shown frame

	began   time.Time
	telling bool
	story   strings.Builder
}

// newWorld starts the agent and the server. The transcript goes into dir.
func newWorld(c *clock, s setup, dir string) *world {
	w := &world{clock: c, setup: s, began: c.now, presser: byHailmux}
	w.lags.calm()
	w.terminal = engine.New(screenColumns, s.rows, 0)
	w.judge = newJudge(w)
	w.agent = newAgent(w, dir)
	w.terminal.Connect(w.agent, nil)
	w.server = newServer(w)
	w.agent.start()
	return w
}

// tell adds a line to the story.
func (w *world) tell(who, format string, args ...any) {
	if w.telling {
		fmt.Fprintf(&w.story, "%8.3f %-8s %s\n", w.now.Sub(w.began).Seconds(), who, fmt.Sprintf(format, args...))
	}
}

// author is who a key or a piece of text comes from.
type author string

const (
	byHailmux author = "hailmux"
	byPerson  author = "person"
	byAgent   author = "agent"
)
