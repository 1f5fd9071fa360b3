//go:build real

package real

import (
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func awaitPR(h *testkit.Home, pane string, state api.PRState, checks api.NullString) {
	h.AwaitPane(pane, "have a request that is "+string(state)+", with checks "+string(checks), func(p api.Pane) bool {
		return p.Work != nil && p.Work.PR != nil && p.Work.PR.URL == requestURL && p.Work.PR.State == state && p.Work.PR.Checks == checks
	})
}

func TestAPullRequestFromItsPushToItsMerge(t *testing.T) {
	t.Parallel()
	h := testkit.NewReal(t)
	hub := newStandIn(t, h)
	pane := h.Open("claude", "--name", "cart", "--worktree", "123")
	h.Write(h.Pane(pane).Cwd+"/cart.go", "package cart\n")
	h.Run("commit", pane, "-m", "--web $(id)\n\n#12 is `fixed`")
	pushed := func() string {
		return h.Git("-C", hub.bare, "for-each-ref", "--format=%(objectname)", "refs/heads/123")
	}

	h.Setenv("GH_TOKEN", "wrong")
	h.Fails(1, "HTTP 401", "pr", pane)
	h.Setenv("GH_TOKEN", standInToken)
	hook := h.Write(".git/hooks/pre-push", "#!/bin/sh\necho not today; exit 1\n")
	h.Fails(1, `"hook_failed"`, "pr", pane, "--json")
	if pushed() != "" {
		t.Fatal("a failure has pushed the branch")
	}
	h.Write(hook, "#!/bin/sh\n")

	first := h.Git("rev-parse", "refs/heads/123")
	hub.with(func() {
		hub.head = first
		hub.checks = []object{job("test", "IN_PROGRESS", ""), {"__typename": "StatusContext", "context": "deploy", "state": "SUCCESS"}}
	})
	if url := h.Run("pr", pane, "--draft"); url != requestURL || pushed() != first {
		t.Fatalf("it printed %q, and pushed %q", url, pushed())
	}
	hub.with(func() {
		if in := hub.created[0]; in["title"] != "--web $(id)" || in["body"] != "#12 is `fixed`" || in["baseRefName"] != "main" || in["headRefName"] != "123" {
			t.Errorf("it opened %v", in)
		}
	})
	awaitPR(h, pane, api.PRDraft, api.ChecksPending)

	hub.with(func() { hub.checks[0] = job("test", "COMPLETED", "FAILURE") })
	awaitPR(h, pane, api.PRDraft, api.ChecksFailed)
	atRest := hub.callCount()
	time.Sleep(8 * time.Second) // A poll that went on would have asked by then.
	h.Run("server", "restart")
	awaitPR(h, pane, api.PRDraft, api.ChecksFailed)
	if calls := hub.callCount() - atRest; calls != 0 {
		t.Errorf("gh made %d calls at rest", calls)
	}

	term := h.Attach()
	term.Await("PR #7 checks failed")
	h.Eventually("a look has asked gh", func() bool { return hub.callCount() > atRest })
	term.Press("C-q", "F")
	h.Await(pane, api.StateDone)
	prompt := h.Run("result", pane)
	if !strings.Contains(prompt, "cart_test.go:9: the total is 3, want 4") || strings.Contains(prompt, "orphan") || strings.Contains(prompt, "2026-") {
		t.Errorf("the agent got %q", prompt)
	}
	var again api.Turn
	if h.JSON(&again, "pr", pane, "--fix", "--json"); again.State != api.TurnDone {
		t.Errorf("the same failure is another turn: %+v", again)
	}

	// The old commit's failure is not shown for the new one.
	h.Write(h.Pane(pane).Cwd+"/cart.go", "package cart // fixed\n")
	h.Run("pr", pane, "-m", "Fix the total")
	awaitPR(h, pane, api.PRDraft, "")
	second := pushed()
	hub.with(func() {
		hub.head = second
		hub.checks[0] = job("test", "COMPLETED", "SUCCESS")
		if len(hub.created) != 1 || second == first {
			t.Errorf("%d requests were opened, and %s is pushed", len(hub.created), second)
		}
	})
	term.Await("PR #7 checks passed")

	hub.with(func() { hub.state = "MERGED" })
	term.Press("C-q", "M")
	term.Await("PR #7 merged")
}

func TestAPullRequestFromAFork(t *testing.T) {
	t.Parallel()
	for name, arrange := range map[string]func(*testkit.Home){
		"origin is the fork": func(*testkit.Home) {},
		"the fork is only pushed to": func(h *testkit.Home) {
			h.Git("remote", "rename", "origin", "mine")
			h.Git("remote", "rename", "upstream", "origin")
			h.Git("config", "remote.pushDefault", "mine")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := testkit.NewReal(t)
			hub := newStandIn(t, h)
			fork := hub.fork(h)
			arrange(h)
			// The project itself has a branch of the same name, with a request of its own.
			hub.with(func() {
				hub.others = []object{{
					"id": "PR_3", "number": 3, "url": "http://" + standInHost + "/acme/shop/pull/3", "state": "OPEN",
					"baseRefName": "main", "headRefName": "fix", "headRepositoryOwner": object{"login": "acme"},
				}}
			})
			pane := h.Open("--worktree", "fix")
			for _, content := range []string{"first", "second"} {
				h.Write(h.Pane(pane).Cwd+"/cart.go", content)
				if url := h.Run("pr", pane, "-m", content); url != requestURL {
					t.Errorf("it printed %q", url)
				}
			}
			if h.Git("-C", fork, "show", "fix:cart.go") != "second" || h.Git("-C", hub.bare, "branch", "--list", "fix") != "" {
				t.Error("the branch is not in the fork alone")
			}
			hub.with(func() {
				if len(hub.created) != 1 || hub.created[0]["headRefName"] != "dev:fix" {
					t.Errorf("it opened %v", hub.created)
				}
			})
		})
	}
}
