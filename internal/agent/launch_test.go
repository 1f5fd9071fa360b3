package agent_test

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/builtin"
)

func install(t *testing.T, dir, name string, script []byte) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, script, 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

// standIn answers Codex's questions as one with no config does.
const standIn = `#!/bin/sh
case "$*" in
*"mcp list"*) echo '[]' ;;
*) printf '[\n{"role":"developer","content":[{"text":"<permissions instructions> \140sandbox_mode\140 is \140read-only\140"}]}]' ;;
esac`

// prepare plans l with the agent installed, and returns its arguments as one line.
func prepare(t *testing.T, name string, l agent.Launch) (agent.Plan, string) {
	t.Helper()
	bin := t.TempDir()
	install(t, bin, name, []byte(standIn))
	l.Env = append(l.Env, "PATH="+bin)
	if l.Dir == "" {
		l.Dir = t.TempDir()
	}
	plan, err := agent.Prepare(builtin.Agents().Named(name), l)
	if err != nil {
		t.Fatal(err)
	}
	return plan, strings.Join(plan.Argv[1:], " ")
}

func TestFindPassesOverShimsAndKnowsOtherNames(t *testing.T) {
	shims, bin := t.TempDir(), t.TempDir()
	install(t, shims, "codebuddy", agent.Shim("/x/hailmux", "codebuddy"))
	env := []string{"PATH=" + shims + ":" + bin}
	_, err := agent.Find(builtin.Agents().Named("codebuddy"), env)
	if missing, ok := errors.AsType[*agent.NotInstalledError](err); !ok || !strings.Contains(missing.Error(), "npm install") {
		t.Fatalf("with only a shim: %v", err)
	}
	want := install(t, bin, "cbc", []byte("#!/bin/sh\n"))
	if got, err := agent.Find(builtin.Agents().Named("codebuddy"), env); got != want {
		t.Errorf("found %q, %v; want %q", got, err, want)
	}
}

func TestHookCommandSurvivesAnAwkwardPath(t *testing.T) {
	binary := filepath.Join(t.TempDir(), `it's $a "b" & c`)
	if err := os.Symlink("/bin/echo", binary); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command("sh", "-c", agent.HookCommand(binary, builtin.Agents().Named("claude"))).Output()
	if string(out) != "hook claude\n" {
		t.Errorf("ran as %q, %v", out, err)
	}
}

func TestSettingsBecomeEachAgentsFlags(t *testing.T) {
	const codexBase = "--no-daemon --model m -c check_for_update_on_startup=false"
	const codexKeys = ` -c tui.keymap.composer.submit=["enter","ctrl-alt-shift-f12"]`
	for _, c := range []struct {
		agent  string
		launch agent.Launch
		want   string
	}{
		{"claude", agent.Launch{Model: "m", Effort: "high", Args: []string{"--model=old", "--verbose", "hi"}}, "--model m --effort high --verbose hi"},
		{"claude", agent.Launch{Resume: "s", Fork: true, Args: []string{"-c", "--session-id", "x"}}, "--resume s --fork-session"},
		{"claude", agent.Launch{Instructions: "a", Args: []string{"--append-system-prompt", "b"}}, "--append-system-prompt a\n\nb"},
		{"claude", agent.Launch{Instructions: "a", Command: []string{"claude", "--append-system-prompt", "b"}}, "--append-system-prompt b\n\na"},
		{"codebuddy", agent.Launch{Effort: "max", OnlyMCP: true}, "--effort max --strict-mcp-config"},
		{"codex", agent.Launch{Model: "m", Effort: "low", Args: []string{"-mold"}}, codexBase + ` -c model_reasoning_effort="low"` + codexKeys},
		{"codex", agent.Launch{Model: "m", Resume: "s", Fork: true, Cwd: "/w"}, "fork s --cd /w " + codexBase + codexKeys},
		{"codex", agent.Launch{Args: []string{"--no-daemon"}, Without: []string{"check_for_update_on_startup", "tui.keymap.composer.submit"}}, "--no-daemon"},
	} {
		if _, got := prepare(t, c.agent, c.launch); got != c.want {
			t.Errorf("%s %+v:\n got %q\nwant %q", c.agent, c.launch, got, c.want)
		}
	}
}

func TestSafeToolsReachesIntoWrappers(t *testing.T) {
	const bypass = "--dangerously-skip-permissions"
	l := agent.Launch{Command: []string{"/bin/sh", "run", "--", "claude", bypass}, Bypass: true}
	if _, got := prepare(t, "claude", l); got != "run -- claude "+bypass {
		t.Errorf("bypassed twice: %q", got)
	}
	l.SafeTools = true
	if _, got := prepare(t, "claude", l); !strings.HasPrefix(got, "run -- claude --managed-settings") || strings.Contains(got, bypass) {
		t.Errorf("safe tools left %q", got)
	}
	l.Command = []string{"/bin/sh", "-c", "exec claude " + bypass + ` "$@"`, "sh"}
	if plan, err := agent.Prepare(builtin.Agents().Named("claude"), l); err == nil {
		t.Errorf("a bypass within a script would run as %q", plan.Argv)
	}
}

func TestASafePrintRunIsGuardedThoughAWrapperDropsItsArguments(t *testing.T) {
	for _, name := range []string{"claude", "codebuddy"} {
		l := agent.Launch{SafeTools: true, Print: &agent.Print{}, Dir: t.TempDir()}
		plan, _ := prepare(t, name, l)
		plugin := agent.EnvValue(plan.Env, builtin.Agents().Named(name).Program.Plugin.Var)
		hooks, _ := os.ReadFile(filepath.Join(plugin, "hooks", "hooks.json"))
		guard := gjson.GetBytes(hooks, "hooks.UserPromptSubmit.0.hooks.0.command").Str
		for _, mode := range []string{"plan", agent.BypassMode} {
			cmd := exec.Command("sh", "-c", guard)
			cmd.Stdin = strings.NewReader(`{"permission_mode":"` + mode + `"}`)
			err := cmd.Run()
			if blocks := mode == agent.BypassMode; (cmd.ProcessState.ExitCode() == 2) != blocks || agent.WasBlocked(l.Dir) != blocks {
				t.Errorf("%s in the mode %s: %q gave %v", name, mode, guard, err)
			}
		}
	}
}

func TestSafeToolsStatesASafeMode(t *testing.T) {
	const noBypass = `"disableBypassPermissionsMode":"disable"`
	for _, c := range []struct{ agent, settings, args, want string }{
		{"claude", "", "", `--managed-settings {"permissions":{"disableAutoMode":"disable",` + noBypass + `}}`},
		{"claude", "", "--permission-mode auto", `--managed-settings {"permissions":{` + noBypass + `}} --permission-mode auto`},
		{"claude", "", `--managed-settings {"permissions":{"deny":["Bash"]}}`, `{"deny":["Bash"],"disableAutoMode":"disable",` + noBypass},
		{"codebuddy", "bypassPermissions", "", "--subagent-permission-mode default --permission-mode default"},
		{"codebuddy", "misspelt", "", "--permission-mode default"},
		{"codebuddy", "plan", "", "--permission-mode plan"},
		{"codebuddy", "", `--settings {"permissions":{"defaultMode":"dontAsk"}}`, "--permission-mode dontAsk"},
		{"codex", "", "", "--sandbox read-only"},
	} {
		home := t.TempDir()
		install(t, home, "settings.json", []byte(`{"permissions":{"defaultMode":"`+c.settings+`"}}`))
		l := agent.Launch{SafeTools: true, Args: strings.Fields(c.args), Env: []string{"CODEBUDDY_CONFIG_DIR=" + home}}
		if _, got := prepare(t, c.agent, l); !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestWhatNeedsCodexsSettingsIsRefusedIfItCannotBeAsked(t *testing.T) {
	deaf := []string{"/bin/sh", "-c", "echo no terminal >&2; exit 1"}
	for _, l := range []agent.Launch{{Command: deaf, SafeTools: true}, {Command: deaf, Instructions: "x"}, {Command: deaf, OnlyMCP: true}} {
		if plan, err := agent.Prepare(builtin.Agents().Named("codex"), l); err == nil || !strings.Contains(err.Error(), "no terminal") {
			t.Errorf("%+v: planned %q, %v", l, plan.Argv, err)
		}
	}
}

func TestTheLastModeReplacesTheFirstButAddsNoBypass(t *testing.T) {
	const skip = "--dangerously-skip-permissions"
	for _, c := range []struct{ agent, args, last, want string }{
		{"claude", skip + " --verbose", "plan", "--permission-mode plan --verbose"},
		{"claude", "--permission-mode plan", "manual", "--permission-mode default"},
		{"claude", skip, "bypassPermissions", "--permission-mode bypassPermissions"},
		{"claude", "--permission-mode plan", "bypassPermissions", "--permission-mode plan"},
		{"codebuddy", "-y", "acceptEdits", "--permission-mode acceptEdits"},
		{"codex", "--yolo", "read-only", "--sandbox read-only"},
		{"codex", "-s workspace-write", "profile:mine", `-c default_permissions="mine"`},
		{"codex", "-s read-only", "danger-full-access", "-s read-only"},
	} {
		_, base := prepare(t, c.agent, agent.Launch{})
		_, got := prepare(t, c.agent, agent.Launch{Args: strings.Fields(c.args), Last: agent.SessionSettings{Mode: c.last}})
		if got != strings.TrimSpace(base+" "+c.want) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
	if _, got := prepare(t, "claude", agent.Launch{Bypass: true, Last: agent.SessionSettings{Mode: "plan"}}); got != "--permission-mode plan" {
		t.Errorf("a profile's bypass is back: %q", got)
	}
}

func TestCodeBuddyGetsTheUsersMCPServersBesideTheProfiles(t *testing.T) {
	dir := t.TempDir()
	own := []string{"--mcp-config", `{"mcpServers":{"mine":{"command":"a"}}}`}
	_, args := prepare(t, "codebuddy", agent.Launch{Dir: dir, Args: own, MCP: map[string]agent.MCPServer{"profile": {Command: "b"}}})
	servers, _ := os.ReadFile(filepath.Join(dir, "mcp.json"))
	if strings.Count(args, "--mcp-config") != 1 || !strings.Contains(string(servers), `"mine"`) || !strings.Contains(string(servers), `"profile"`) {
		t.Errorf("%q reads %s", args, servers)
	}
}

func TestBypassIsAddedOnceAndRemovedFromEverywhere(t *testing.T) {
	for name, ways := range map[string][]string{
		"claude":    {"--dangerously-skip-permissions", "--permission-mode=bypassPermissions", "--permission-mode bypassPermissions"},
		"codebuddy": {"-y", "--permission-mode bypassPermissions"},
		"codex":     {"--yolo", "-s danger-full-access", `-c sandbox_mode="danger-full-access"`, "-csandbox_mode=danger-full-access"},
	} {
		_, plain := prepare(t, name, agent.Launch{})
		_, secured := prepare(t, name, agent.Launch{SafeTools: true})
		if _, got := prepare(t, name, agent.Launch{Bypass: true}); strings.Count(got, "--dangerously") != 1 || strings.Contains(plain, "danger") {
			t.Errorf("%s: %q with a bypass, %q without", name, got, plain)
		}
		for _, way := range ways {
			args := strings.Fields(way)
			if _, got := prepare(t, name, agent.Launch{Bypass: true, Args: args}); got != strings.TrimSpace(plain+" "+way) {
				t.Errorf("%s %s: bypassed twice: %q", name, way, got)
			}
			safe := agent.Launch{SafeTools: true, Bypass: true, Args: args, Command: append([]string{name}, args...)}
			if _, got := prepare(t, name, safe); got != secured {
				t.Errorf("%s %s: safe tools left %q", name, way, got)
			}
		}
	}
}

func TestSecretsStayOutOfArgumentsAndInPrivateFiles(t *testing.T) {
	for _, a := range builtin.Agents() {
		if a.Program.Flags.MCPConfig == "" && a.Program.Compose == nil {
			continue
		}
		name := a.Name
		dir := filepath.Join(t.TempDir(), "pane")
		plan, args := prepare(t, name, agent.Launch{Dir: dir, Binary: "/x/hailmux", MCP: map[string]agent.MCPServer{
			"db":  {Command: "db-server", Args: []string{"secret-0"}, Env: map[string]string{"TOKEN": "secret-1"}},
			"web": {URL: "http://localhost:1", Headers: map[string]string{"Authorization": "secret-2"}},
		}})
		carried := strings.Join(plan.Env, "\n")
		_ = filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
			if err == nil && info.Mode().Perm()&0o077 != 0 {
				t.Errorf("%s has mode %v", path, info.Mode())
			}
			data, _ := os.ReadFile(path)
			carried += string(data)
			return nil
		})
		if strings.Contains(args, "secret-") || strings.Count(carried, "secret-") != 3 {
			t.Errorf("%s: arguments %q, environment and files %q", name, args, carried)
		}
	}
}

func TestUsersPluginsStayAndOursLoadsOnce(t *testing.T) {
	for _, name := range []string{"claude", "codebuddy"} {
		a := builtin.Agents().Named(name)
		shell, err := agent.ShellEnv(a, "/x/hailmux", t.TempDir(), []string{a.Program.Plugin.Var + "=/theirs"})
		if err != nil {
			t.Fatal(err)
		}
		plan, args := prepare(t, name, agent.Launch{Binary: "/x/hailmux", Env: shell})
		all := args + " " + strings.Join(plan.Environ(shell), " ")
		if strings.Count(all, "hailmux-hooks") != 1 || !strings.Contains(all, "=/theirs") {
			t.Errorf("%s: %s", name, all)
		}
	}
}

func TestResumeKeepsSettingsButNoPromptOrSession(t *testing.T) {
	for _, c := range [][3]string{
		{"claude", "--model,opus,fix it", "--model,opus"},
		{"claude", "--resume,abc,--fork-session,--session-id=x,--verbose,go", "--verbose"},
		{"claude", "--add-dir,a,b,--,-prompt", "--add-dir,a,b"},
		{"claude", "--newer-flag,value,--newer-switch,fix the build", "--newer-flag,value,--newer-switch"},
		{"codebuddy", "-y,go,-r,abc", "-y"},
		{"codex", "resume,abc,-c,a=1,--last,--search,go", "-c,a=1,--search"},
	} {
		if got := builtin.Agents().Named(c[0]).Program.Kept(strings.Split(c[1], ",")); !slices.Equal(got, strings.Split(c[2], ",")) {
			t.Errorf("%s %s: kept %q", c[0], c[1], got)
		}
	}
}

func TestOnlyConversationsAreInteractive(t *testing.T) {
	for line, want := range map[string]bool{
		"claude": true, "claude --model doctor": true, "claude -- update": true, "claude -r": true,
		"claude -p hi": false, "claude --model opus mcp list": false, "claude --version": false, "claude --bg x": false,
		"codex": true, "codex resume --last": true, "codex -p exec": true, "codex -c a=1 exec hi": false, "codex login": false,
		"codebuddy -y": true, "codebuddy --output-format=json": false, "codebuddy --acp": false, "codebuddy --serve": false,
	} {
		words := strings.Fields(line)
		if got := builtin.Agents().Named(words[0]).Program.Interactive(words[1:]); got != want {
			t.Errorf("%s: interactive is %v", line, got)
		}
	}
}

func TestRehearsalFindsWhatAnOlderAgentRejects(t *testing.T) {
	older := install(t, t.TempDir(), "codex", []byte(`#!/bin/sh
case "$*" in
*--no-daemon*) echo "error: unexpected argument '--no-daemon' found" >&2 ;;
*hooks.Interrupt=*) printf 'unknown configuration field \140hooks.Interrupt\140' >&2 ;;
esac`))
	got := agent.Rehearse(t.Context(), builtin.Agents().Named("codex"), agent.Launch{Command: []string{older}, Binary: "/x/hailmux"})
	if !slices.Equal(got, []string{"--no-daemon", "hooks.Interrupt"}) {
		t.Errorf("rejected %q", got)
	}
}
