package claude

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAPolicyIsFoundWhereverEachSystemKeepsIt(t *testing.T) {
	const (
		base    = "etc/claude-code/managed-settings.json"
		later   = "etc/claude-code/managed-settings.d/20.json"
		remote  = "home/remote-settings.json"
		macBase = "Library/Application Support/ClaudeCode/managed-settings.json"
		profile = "Library/Managed Preferences/com.anthropic.claudecode.plist"
		on      = `{"disableSideloadFlags": true}`
		off     = `{"disableSideloadFlags": false}`
	)
	for _, c := range []struct {
		system   string
		files    map[string]string
		policies int
		banIn    string
	}{
		{"linux", map[string]string{remote: "{ }\n", macBase: on}, 0, ""},
		{"linux", map[string]string{base: "\ufeff" + on + "\r\n"}, 1, base},
		{"linux", map[string]string{base: "{\"companyAnnouncements\": [\"Gr\xfc\xdfe\"]}"}, 1, ""},
		{"linux", map[string]string{base: on, later: off}, 2, ""},
		{"linux", map[string]string{base: on, later: `{"model": "opus"}`}, 2, base},
		{"linux", map[string]string{base: off, remote: on}, 2, remote},
		{"darwin", map[string]string{base: off, macBase: on}, 1, macBase},
		{"darwin", map[string]string{profile: "bplist00\x00\xd1disableSideloadFlags\x09"}, 1, profile},
	} {
		t.Setenv("USER", "dev")
		root := t.TempDir()
		for name, text := range c.files {
			path := filepath.Join(root, name)
			if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		files := policyFilesUnder(root, c.system, filepath.Join(root, "home"))
		ban := policyIn(files).NoPlugins
		isRight := ban.File == filepath.Join(root, c.banIn) || c.banIn == "" && !ban.IsSet()
		if len(files) != c.policies || !isRight {
			t.Errorf("%s with %q: the policies are %q and the ban is %v", c.system, c.files, files, ban)
		}
	}
}
