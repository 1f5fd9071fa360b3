package agent_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/builtin"
)

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestKeysGetNamesThatCanBePressed(t *testing.T) {
	for written, want := range map[string]string{
		"meta+enter":        "M-Enter",
		"Ctrl+X  Return":    "C-x Enter",
		"ctrl-shift-minus":  "C-S--",
		"alt-page-up":       "M-PageUp",
		"ctrl++":            "C-+",
		"f9":                "F9",
		"backspace":         "BSpace",
		"cmd+k":             "",
		"ctrl+":             "",
		"ctrl+x super-left": "",
	} {
		got := agent.TmuxKeys(written)
		if got != want {
			t.Errorf("%q is %q, not %q", written, got, want)
		}
		for name := range strings.FieldsSeq(got) {
			if _, err := engine.ParseKey(name); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestTheUsersOwnKeysAreUsed(t *testing.T) {
	chat := func(bindings string) string { return `{"bindings":[{"context":"Chat","bindings":{` + bindings + `}}]}` }
	files := map[string]string{"claude": "keybindings.json", "codex": "config.toml"}
	for _, test := range []struct{ agent, file, args, want string }{
		{"claude", "", "", "Enter||Escape|C-u|C-s"},
		{"claude", chat(`"enter":"chat:newline"`)[:50], "", "Enter||Escape|C-u|C-s"},
		{"claude", "\ufeff" + chat(`"enter":"chat:newline","ctrl+a b":"chat:submit","meta+enter":"chat:submit"`), "", "M-Enter||Escape|C-u|C-s"},
		{"claude", chat(`"enter":"chat:newline"`), "", "C-x Enter||Escape|C-u|C-s"},
		{"claude", chat(`"enter":null,"ctrl+x enter":null,"escape":null`), "", "Enter|||C-u|C-s"},
		{"claude", chat(`"esc":null,"ctrl+q":"chat:cancel","ctrl+s":null,"ctrl+u":"chat:stash"`), "", "Enter||C-q||C-u"},
		{"codex", "", "", "Enter|Tab|Escape|C-u|S-Left"},
		{"codex", "[tui.keymap.composer]\nsubmit = ['super-enter', 'ctrl-x ctrl-s']\nqueue = []", "", "C-x C-s||Escape|C-u|S-Left"},
		{"codex", "tui.keymap.global.submit = 'f2'", "-c tui.keymap.global.submit=tab -c tui.keymap.composer.queue=enter", "Tab||Escape|C-u|S-Left"},
		{"codex", "", `--config=tui.keymap={chat={interrupt_turn="f9"},editor={kill_line_start="f8"}}`, "Enter|Tab|F9|F8|S-Left"},
	} {
		a := builtin.Agents().Named(test.agent)
		home := t.TempDir()
		writeFile(t, filepath.Join(home, files[test.agent]), test.file)
		k := a.KeysIn(t.TempDir(), []string{a.HomeVar + "=" + home}, strings.Fields(test.args))
		if got := fmt.Sprintf("%s|%s|%s|%s|%s", k.Submit, k.SubmitPrompt, k.Interrupt, k.ClearLine, k.Unfold); got != test.want {
			t.Errorf("%s with %s %s: %s, not %s", test.agent, test.file, test.args, got, test.want)
		}
	}
}

func TestCodexsKeysComeFromEveryLayerOfItsConfig(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	binds := func(key string) string { return fmt.Sprintf("tui.keymap.composer.queue = %q\n", key) }
	for file, content := range map[string]string{
		"home/config.toml":              binds("f1") + fmt.Sprintf("[projects.%q]\ntrust_level = 'untrusted'", root+"/foreign"),
		"home/work.config.toml":         binds("f2"),
		"project/.git":                  "",
		"project/.codex/config.toml":    binds("f3"),
		"project/in/.codex/config.toml": binds("f4"),
		"foreign/.codex/config.toml":    binds("f5"),
		".codex/config.toml":            binds("f6"),
	} {
		path := filepath.Join(root, file)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		writeFile(t, path, content)
	}
	for _, test := range []struct{ folder, args, want string }{
		{"plain", "", "F1"},
		{"plain", "--profile work", "F2"},
		{"project/other", "-p work", "F3"},
		{"project/in", "", "F4"},
		{"project", "-C in", "F4"},
		{"foreign", "", "F1"},
		{"project", "-c tui.keymap.composer.queue=f7", "F7"},
	} {
		keys := builtin.Agents().Named("codex").KeysIn(filepath.Join(root, test.folder), []string{"CODEX_HOME=" + root + "/home"}, strings.Fields(test.args))
		if keys.SubmitPrompt != test.want {
			t.Errorf("in %s with %q the key is %s, not %s", test.folder, test.args, keys.SubmitPrompt, test.want)
		}
	}
}
