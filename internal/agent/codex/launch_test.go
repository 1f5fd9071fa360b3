package codex

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/agent"
)

func TestTrustedHashIsTheOneCodexComputes(t *testing.T) {
	got := trustedHash("Stop", "/home/dev/hook.sh")
	if want := "sha256:f970248d27e86d1c4a92b0bfa9db532c053cf8e4f45970179f33f2db0e120a36"; got != want {
		t.Errorf("got %s", got)
	}
}

// answer is a Codex whose user has instructions and an MCP server of their own.
func answer(words ...string) ([]byte, error) {
	if slices.Contains(words, "mcp") {
		return []byte("[\n" + `{"name":"own","transport":{"command":"x"}}]`), nil
	}
	return []byte("a wrapper's greeting\n[\n" + `{"role":"developer","content":[{"text":"<rules>Never push.</rules>"},` +
		"{\"text\":\"`sandbox_mode` is `read-only`\"}]," +
		`"internal_chat_message_metadata_passthrough":{"content_item_kinds":["generic.developer_instructions","permissions.instructions"]}}]`), nil
}

// overrides composes a launch and reads its configuration back.
func overrides(t *testing.T, l agent.Launch, words ...string) map[string]any {
	t.Helper()
	syntax := program().Syntax
	plan, err := compose(New(), l, syntax.Parse(words), answer)
	if err != nil {
		t.Fatal(err)
	}
	config := map[string]any{}
	for _, arg := range syntax.Parse(plan.Argv) {
		key, value := readOverride(arg)
		config[key] = value
	}
	return config
}

func TestUsersHookOverridesAreMerged(t *testing.T) {
	config := overrides(t, agent.Launch{Binary: "/x/hailmux"},
		"-c", `hooks.Stop=[{hooks=[{type="command",command="theirs"}]}]`, "-c", `hooks.state={mine={trusted_hash="h"}}`)
	if stop := inlineTOML(config["hooks.Stop"]); !strings.Contains(stop, `"theirs"`) || strings.Index(stop, "theirs") > strings.Index(stop, "hailmux") {
		t.Errorf("Stop is %s", stop)
	}
	trust := config["hooks.state"].(map[string]any)
	if trust["mine"] == nil || trust["/<session-flags>/config.toml:stop:1:0"] == nil || trust["/<session-flags>/config.toml:stop:0:0"] != nil {
		t.Errorf("trusts %v", trust)
	}
}

func TestTheKeyThatSteersFollowsTheUsersOwn(t *testing.T) {
	const ours = `"` + steerKey + `"`
	for _, test := range []struct{ file, args, want string }{
		{"", "", `["enter",` + ours + `]`},
		{"tui.keymap.global.submit = 'ctrl-j'", "", `["ctrl-j",` + ours + `]`},
		{"tui.keymap.composer.submit = []", "", `[` + ours + `]`},
		{"tui.keymap.composer.submit = 'f2'", "-c " + submitKeysKey + "=f3", `["f3",` + ours + `]`},
		{"", "-c " + submitKeysKey + "=[" + ours + "]", `[` + ours + `]`},
		{"", "exec hello", "null"},
	} {
		home := t.TempDir()
		if err := os.WriteFile(filepath.Join(home, configFile), []byte(test.file), 0o600); err != nil {
			t.Fatal(err)
		}
		launch := agent.Launch{Cwd: t.TempDir(), Env: []string{"CODEX_HOME=" + home}}
		if got := inlineTOML(overrides(t, launch, strings.Fields(test.args)...)[submitKeysKey]); got != test.want {
			t.Errorf("with %q and %q the keys are %s, want %s", test.file, test.args, got, test.want)
		}
	}
}

func TestOnlyAProcessThatWasGivenTheKeyIsSteered(t *testing.T) {
	for _, without := range [][]string{nil, {submitKeysKey}} {
		plan, err := compose(New(), agent.Launch{Without: without}, nil, answer)
		if err != nil {
			t.Fatal(err)
		}
		if key := keys().For(plan.Argv).Steer; (key == "") != (without != nil) {
			t.Errorf("%q is steered with %q", plan.Argv, key)
		}
	}
}

func TestAKeyThatTheUserHasBoundDoesNotSteer(t *testing.T) {
	for action, steers := range map[string]bool{submitAction: true, "approval.approve": false} {
		args := []string{"-c", keymapPrefix + action + "=Shift-Ctrl-Alt-F12"}
		if key := rebound(keys(), t.TempDir(), t.TempDir(), args).Steer; (key != "") != steers {
			t.Errorf("with %q it steers with %q", args, key)
		}
	}
}

func TestInstructionsFollowTheUsersOwnAndStayText(t *testing.T) {
	const text = "say \"hi\"\n\\ <é😀> \x7f\x1b = [x]"
	if got := overrides(t, agent.Launch{Instructions: text})["developer_instructions"]; got != "<rules>Never push.</rules>\n\n"+text {
		t.Errorf("read back %q", got)
	}
}

func TestRejectedWiringIsLeftOutNextTime(t *testing.T) {
	key := rejected("Error loading config: unknown configu\nration field `hooks.Inter\nrupt` in -c/--config override")
	config := overrides(t, agent.Launch{Binary: "/x/hailmux", Without: []string{key}})
	if config["hooks.Interrupt"] != nil || config["hooks.Stop"] == nil {
		t.Errorf("without %q: %v", key, config)
	}
	if key := rejected("unknown configuration field `the_users_typo`"); key != "" {
		t.Errorf("would relaunch for %q", key)
	}
}

func TestAServerGetsItsArgumentsAndVariablesAsText(t *testing.T) {
	const awkward = `it's "$(false)" *`
	server := agent.MCPServer{Command: "/bin/sh", Args: []string{"-c", `printf '%s|%s' "$KEY" "$0"`, awkward}, Env: map[string]string{"KEY": awkward}}
	secrets := map[string]string{}
	entry := commandEntry(server, secretPrefix, secrets)
	cmd := exec.Command(entry["command"].(string), entry["args"].([]string)...)
	for _, name := range entry["env_vars"].([]string) {
		cmd.Env = append(cmd.Env, name+"="+secrets[name])
	}
	if got, err := cmd.Output(); string(got) != awkward+"|"+awkward || secrets["KEY"] != "" {
		t.Errorf("the server got %q, %v, and Codex %q", got, err, secrets)
	}
}

func TestOnlyAURLThatCanHoldNoSecretReachesTheCommandLine(t *testing.T) {
	const inOwnConfig = "https://h/s/hunter2/mcp"
	ownURL := func(string) string { return inOwnConfig }
	entryFor := func(address string) (table, error) {
		overrides, _, err := mcpOverrides(map[string]agent.MCPServer{"docs": {URL: address}}, ownURL)
		entry, _ := overrides["mcp_servers.docs"].(table)
		return entry, err
	}
	for _, address := range []string{"https://h", "http://h:8080/mcp/", "https://h/api/v1/sse"} {
		if entry, err := entryFor(address); entry["url"] != address {
			t.Errorf("%s gave %v, %v", address, entry, err)
		}
	}
	for _, address := range []string{
		"https://h/hunter/mcp", "https://h/mcp;hunter", "https://h/mcp?p=hunter", "https://h/mcp#hunter",
		"https://hunter@h/mcp", "https://me:hunter%@h", "h/hunter", "me:hunter",
	} {
		if _, err := entryFor(address); err == nil || !strings.Contains(err.Error(), `"docs"`) || strings.Contains(err.Error(), "hunter") {
			t.Errorf("%s: %v", address, err)
		}
	}
	if entry, err := entryFor(inOwnConfig); err != nil || entry == nil || entry["url"] != nil {
		t.Errorf("a url that Codex has already gave %v, %v", entry, err)
	}
}
