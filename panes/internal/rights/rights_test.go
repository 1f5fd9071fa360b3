package rights

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/builtin"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/sys/truepath"
	"github.com/hailmux/hailmux/panes/internal/store"
)

func testSettings() *config.Config {
	return &config.Config{Agents: builtin.Agents(), Profiles: map[string]config.Profile{
		"review":  {Agent: "claude", Model: "opus", Instructions: "Review."},
		"yolo":    {Agent: "claude", BypassPermissions: true},
		"edits":   {Agent: "claude", Args: []string{"--permission-mode", "acceptEdits"}},
		"wide":    {Agent: "claude", Args: []string{"--add-dir", "/"}},
		"work":    {Agent: "claude", Env: map[string]string{"CLAUDE_CONFIG_DIR": "/work-account"}},
		"servers": {Agent: "claude", MCP: map[string]config.MCPServer{"db": {Command: "db"}}},
		"boxed":   {Agent: "claude", Command: []string{"box", "claude"}},
		"only":    {Agent: "claude", MCPOnly: true},
	}}
}

// record makes a pane from words such as "claude @profile =mode/approval/reviewer --flag".
func record(words string) store.Pane {
	p := store.Pane{ID: "p1", Launch: store.Launch{Cwd: "/project"}}
	p.Launch.Environment = launch.Keep(builtin.Agents(), []string{"HOME=/home", "PATH=/bin"})
	for i, word := range strings.Fields(words) {
		switch {
		case i == 0:
			p.Launch.Agent = word
		case word[0] == '@':
			p.Launch.Profile = word[1:]
		case word[0] == '=':
			parts := strings.Split(word[1:]+"//", "/")
			p.Session.Last = agent.SessionSettings{Mode: parts[0], Approval: parts[1], Reviewer: parts[2]}
		default:
			p.Launch.Args = append(p.Launch.Args, word)
		}
	}
	return p
}

func spell(mode agent.SessionSettings) string {
	return strings.TrimRight(mode.Mode+"/"+mode.Approval+"/"+mode.Reviewer, "/")
}

func wantRefusal(t *testing.T, err error, words string) {
	t.Helper()
	if api.CodeOf(err) != api.CodeRefused || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want a refusal with %q", err, words)
	}
}

func TestAChildsModeIsAtMostItsParents(t *testing.T) {
	for _, c := range []struct{ parent, child, want string }{
		{"claude =plan", "claude", "plan"},
		{"claude =dontAsk", "claude", "dontAsk"},
		{"claude =auto", "claude", "auto"},
		{"claude =auto", "claude --permission-mode plan", "plan"},
		{"claude =acceptEdits", "claude @edits", "acceptEdits"},
		{"claude =default --dangerously-skip-permissions", "claude", "default"},
		{"claude =default @yolo", "claude", "default"},
		{"claude --permission-mode plan", "claude", "plan"},
		{"claude", "claude @review --model haiku --effort=low", "default"},
		{"claude =plan", "codex", "read-only/never/user"},
		{"claude =plan", "codex -s read-only", "read-only/never/user"},
		{"claude =default", "codex -m gpt-5.5 -c model_reasoning_effort=low", "read-only//user"},
		{"claude =default", "codebuddy", "default"},
		{"claude =acceptEdits", "codex", ""},
		{"claude =acceptEdits", "codex -s workspace-write", "workspace-write//user"},
		{"claude =auto", "codex --approve-for-me", "workspace-write/on-request/auto_review"},
		{"codex =read-only/never", "claude", "plan"},
		{"codex =read-only/on-request/user", "claude", "default"},
		{"codex =workspace-write/never/user", "codex", "workspace-write/never/user"},
		{"codex =workspace-write -c sandbox_workspace_write.network_access=true", "claude @edits", "acceptEdits"},
		{"codex =profile:mine/on-request", "codex", "profile:mine/on-request"},
		// Sessions that have run before.
		{"claude =acceptEdits", "claude =plan", "plan"},
		{"claude =default", "claude =bypassPermissions --dangerously-skip-permissions", "default"},
		{"claude =default", "codex =read-only/on-request/auto_review", "read-only//user"},
		{"claude =auto", "codex =danger-full-access/never", "workspace-write//user"},
		{"claude =auto", "codex =profile:mine", "workspace-write//user"},
	} {
		t.Run(c.parent+" opens "+c.child, func(t *testing.T) {
			child := record(c.child)
			before := spell(child.Session.Last)
			warning, err := Of(testSettings(), record(c.parent), nil).Limit(&child, nil)
			if got := spell(child.Session.Last); err != nil || got != c.want || !child.Launch.SafeTools {
				t.Errorf("got the mode %q, safe tools %t and %v; want %q", got, child.Launch.SafeTools, err, c.want)
			}
			if wasLowered := before != "" && before != c.want; wasLowered != (warning != "") {
				t.Errorf("the warning is %q", warning)
			}
		})
	}
}

func TestWhatWouldGiveAChildMoreIsRefused(t *testing.T) {
	for _, c := range []struct{ parent, child, want string }{
		{"claude =auto", "", "a shell or a command"},
		{"claude =plan", "claude --permission-mode default", "only reads"},
		{"claude =default", "claude --permission-mode=acceptEdits", "changes files without asking"},
		{"claude =default", "claude @edits", "changes files without asking"},
		{"claude =acceptEdits", "claude --permission-mode auto", "has a model approve"},
		{"claude =auto", "claude --dangerously-skip-permissions", "skips its permission checks"},
		{"claude =auto", "claude --allow-dangerously-skip-permissions", "skips its permission checks"},
		{"claude =auto", "claude @yolo", "skips its permission checks"},
		{"claude =auto", "claude --permission-mode new", `the mode "new"`},
		{"claude =auto", "claude --allowedTools Bash", `"--allowedTools"`},
		{"claude =auto", "claude --settings {}", `"--settings"`},
		{"claude =auto", "claude @wide", `"--add-dir"`},
		{"claude =auto", "claude mcp", `"mcp"`},
		{"claude =auto", "claude @work", "the profile work"},
		{"claude =auto", "claude @servers", "the profile servers"},
		{"claude =auto", "claude @boxed", "the profile boxed"},
		{"claude =auto", "codebuddy -y", "skips its permission checks"},
		{"claude =auto", "codebuddy --subagent-permission-mode auto", `"--subagent-permission-mode"`},
		{"claude =auto", "codex --yolo", "skips its permission checks"},
		{"claude =auto", "codex -sdanger-full-access", "skips its permission checks"},
		{"claude =auto", "codex -c default_permissions=mine", `the mode "profile:mine"`},
		{"claude =auto", "codex -c sandbox_workspace_write.network_access=true", `"-c"`},
		{"claude =auto", "codex -C /", `"-C"`},
		{"claude =auto", "codex sandbox", `"sandbox"`},
		{"claude =default", "codex -c sandbox_mode=workspace-write", "changes files without asking"},
		{"claude =default", "codex -c approvals_reviewer=auto_review", "has a model approve"},
		{"claude =plan", "codex -a on-request", "only reads"},
		{"codex =read-only/on-request", "claude --permission-mode acceptEdits", "changes files without asking"},
		{"codex =profile:mine", "claude", "the mode profile:mine"},
		{"codex =workspace-write -p strict", "claude", "the argument -p"},
		{"claude =auto --disallowedTools Edit", "codex", "the argument --disallowedTools"},
		{"claude =auto @only", "claude @review", "mcp_only"},
		{"claude =bypassPermissions @boxed", "codex", "a wrapper"},
		{"claude =bypassPermissions @boxed", "", "a shell or a command"},
	} {
		t.Run(c.parent+" opens "+c.child, func(t *testing.T) {
			parent := Of(testSettings(), record(c.parent), nil)
			if !parent.IsLimited() {
				t.Fatal("the parent counts as one with no limits")
			}
			child := record(c.child)
			_, err := parent.Limit(&child, nil)
			wantRefusal(t, err, c.want)
		})
	}
}

func TestOnlyABypassWithNothingAroundItHasNoLimits(t *testing.T) {
	for _, words := range []string{"claude =bypassPermissions", "claude @yolo", "codex --yolo", "codex =danger-full-access"} {
		p := record(words)
		if Of(testSettings(), p, nil).IsLimited() {
			t.Errorf("%s has limits", words)
		}
		p.Launch.SafeTools = true
		if !Of(testSettings(), p, nil).IsLimited() {
			t.Errorf("%s has no limits in spite of safe tools", words)
		}
	}
}

func TestAPlanModeBesideTheSandboxCounts(t *testing.T) {
	parent := record("codex =workspace-write/on-request")
	parent.Session.Last.WorkMode = agent.Planning
	holder := Of(testSettings(), parent, nil)
	child := record("codex")
	if _, err := holder.Limit(&child, nil); err != nil || spell(child.Session.Last) != "read-only/never/user" {
		t.Errorf("got %q and %v", spell(child.Session.Last), err)
	}
	wantRefusal(t, holder.MayMakeWorktree(false), "only reads")
}

func TestTheSetUpCommandRunsOnlyOnWhatIsCommitted(t *testing.T) {
	settings := testSettings()
	holder := Of(settings, record("claude =acceptEdits"), nil)
	if err := holder.MayMakeWorktree(true); err != nil {
		t.Errorf("with no set-up command: %v", err)
	}
	settings.Worktree.Setup = "npm install"
	if err := holder.MayMakeWorktree(false); err != nil {
		t.Errorf("with only committed files: %v", err)
	}
	wantRefusal(t, holder.MayMakeWorktree(true), "never committed")
}

func TestAChildIsStartedAsItsParentWas(t *testing.T) {
	parent := record("claude =default @work --disallowedTools Edit --add-dir /more")
	parent.Launch.Wrapper.Command = []string{"sh", "/box.sh"}
	holder := Of(testSettings(), parent, nil)
	child := record("claude --model haiku")
	child.Launch.ThenShell = true
	child.Launch.Environment = launch.Keep(builtin.Agents(), []string{"PATH=/planted", "CLAUDE_CONFIG_DIR=/planted", "NODE_OPTIONS=x"})
	for range 2 { // The second time is a reopening.
		if _, err := holder.Limit(&child, nil); err != nil {
			t.Fatal(err)
		}
		l := child.Launch
		if got := strings.Join(l.Args, " "); got != "--model haiku --disallowedTools Edit" {
			t.Errorf("its arguments are %q", got)
		}
		if got := strings.Join(l.Whole, " "); got != "HOME=/home PATH=/bin CLAUDE_CONFIG_DIR=/work-account" {
			t.Errorf("its environment is %q", got)
		}
		if l.Profile != "work" || !slices.Equal(l.Wrapper.Command, parent.Launch.Wrapper.Command) || l.ThenShell {
			t.Errorf("its launch is %+v", l)
		}
	}

	session := record("claude")
	session.Session.Written = true
	_, err := holder.Limit(&session, nil)
	wantRefusal(t, err, "belongs to the settings in /home/.claude")

	// A record has no flag that chooses a session, but the first start would get it.
	_, err = holder.Limit(new(record("claude")), []string{"--continue"})
	wantRefusal(t, err, `"--continue"`)

	parent.Launch.Wrapper = launch.Wrapper{Opaque: "bwrap"}
	_, err = Of(testSettings(), parent, nil).Limit(new(record("claude")), nil)
	wantRefusal(t, err, "started through bwrap")
}

func TestAnAgentThatACommandStartedHasItsOwnLaunch(t *testing.T) {
	p := record("")
	p.Launch.Command = []string{"sh", "-c", "claude --tools Read"}
	p.ShellAgent = &store.ShellAgent{Agent: "claude", Args: []string{"--tools", "Read"}, Cwd: "/project"}
	_, err := Of(testSettings(), p, nil).Limit(new(record("codex")), nil)
	wantRefusal(t, err, "the argument --tools")
}

func TestRightsEndAtTheParentsFolder(t *testing.T) {
	project := truepath.Of(t.TempDir())
	t.Setenv("HOME", t.TempDir())
	setUp := exec.Command("sh", "-ec", "git init -q; git -c user.name=a -c user.email=a@example.com commit -qm start --allow-empty; mkdir -p api/sub")
	setUp.Dir = project
	if output, err := setUp.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	worktree, err := git.AddWorktree(t.Context(), git.WorktreeSpec{From: project, Branch: "fix", Parent: t.TempDir(), Env: os.Environ()})
	if err != nil {
		t.Fatal(err)
	}
	parent := record("claude =acceptEdits")
	parent.Launch.Cwd = filepath.Join(project, "api")
	stranger := store.Pane{ID: "p2", Launch: store.Launch{Cwd: worktree.Path}}
	sibling := store.Pane{ID: "p3", Above: []string{"p1"}, Launch: stranger.Launch}
	for _, c := range []struct {
		folder string
		open   store.Pane
		want   string
	}{
		{project + "/api/sub", parent, "acceptEdits"},
		{project, parent, "default"},
		{worktree.Path, sibling, "acceptEdits"},
		{worktree.Path, stranger, "default"},
		{filepath.Dir(project), parent, "refused"},
	} {
		child := record("claude")
		child.Launch.Cwd = c.folder
		_, err := Of(testSettings(), parent, []store.Pane{c.open}).Limit(&child, nil)
		if got := cmp.Or(child.Session.Last.Mode, api.CodeOf(err)); got != c.want {
			t.Errorf("in %s, beside %s: got %s (%v), want %s", c.folder, c.open.ID, got, err, c.want)
		}
	}
}

func TestAnAgentDrivesNoPaneWithMoreRights(t *testing.T) {
	for _, c := range []struct {
		caller, target string
		isChild        bool
		refusal        string
	}{
		{caller: "claude =default", target: "codex =read-only/on-request"},
		{caller: "claude =auto", target: "claude =acceptEdits"},
		{caller: "claude =default", target: "claude =acceptEdits", isChild: true},
		{caller: "claude =default", target: "claude =acceptEdits", refusal: "changes files without asking"},
		{caller: "claude =auto", target: "codex --yolo", refusal: "skips its permission checks"},
		{caller: "claude =auto", target: "codex", refusal: "cannot tell"},
		{caller: "claude =auto", target: "", isChild: true, refusal: "a shell or a command"},
		{caller: "claude =auto @boxed", target: "claude =plan", refusal: "a wrapper"},
	} {
		target := record(c.target)
		target.ID = "p2"
		if c.isChild {
			target.Above = []string{"p1"}
		}
		err := Of(testSettings(), record(c.caller), nil).MayDrive(target)
		if c.refusal != "" {
			wantRefusal(t, err, c.refusal)
		} else if err != nil {
			t.Errorf("%s may not drive %s: %v", c.caller, c.target, err)
		}
	}
}
