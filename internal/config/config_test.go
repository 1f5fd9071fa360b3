package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/agent/builtin"
	"github.com/hailmux/hailmux/internal/sys/notice"
)

const sample = `# mine
theme = "gruvbox"
scrollback = 500
quiet_after = "90s"
shell = ["/bin/zsh", "-l"]

[keys]
prefix = ["ctrl+a"]
next-waiting = ["w", "shift+left"]
close = []

[vault]
keep_copies = false
max_size = "1.5GB"
roots.claude = ["/srv/claude"]

[profiles.review]
agent = "claude"
env = { TOKEN = "x" }
instructions = """
Be brief.
"""
mcp.docs = { url = "http://localhost:9/mcp" }

[hosts.dev]
ssh = "me@dev"
`

var agents = builtin.Agents()

func sampleConfig() *Config {
	c := Default(agents)
	c.Theme, c.Scrollback, c.QuietAfter, c.Shell = "gruvbox", 500, 90*time.Second, []string{"/bin/zsh", "-l"}
	c.Keys.Prefix = []string{"ctrl+a"}
	c.Keys.Bind = map[string][]string{"next-waiting": {"w", "shift+left"}, "close": {}}
	c.Vault = Vault{Roots: map[string][]string{"claude": {"/srv/claude"}}, MaxSize: 3 << 29}
	c.Profiles = map[string]Profile{"review": {
		Agent: "claude", Env: map[string]string{"TOKEN": "x"}, Instructions: "Be brief.\n",
		MCP: map[string]MCPServer{"docs": {URL: "http://localhost:9/mcp"}},
	}}
	c.Hosts = map[string]Host{"dev": {SSH: "me@dev"}}
	return c
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func save(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.toml")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestAFileReadsTheSameHoweverItWasSavedOrSpelled(t *testing.T) {
	for name, text := range map[string]string{
		"clean":  sample,
		"BOM":    "\ufeff" + sample,
		"CRLF":   strings.ReplaceAll(sample, "\n", "\r\n"),
		"UTF-16": "\xff\xfe" + strings.Join(strings.Split(sample, ""), "\x00") + "\x00",
		"spelling": strings.NewReplacer(`theme = "gruvbox"`, `Theme = "GruvBox"`, "500", `"500"`, `"90s"`, "90",
			`["ctrl+a"]`, `"C-a"`, "next-waiting", "next_waiting", "shift+left", "Shift+Left", "false", `"No"`,
			"1.5GB", "1536 mib", `agent = "claude"`, `agent = "Claude"`, `["/bin/zsh", "-l"]`, `"/bin/zsh -l"`).Replace(sample),
	} {
		got, err := Load(save(t, text), agents)
		if err != nil || !reflect.DeepEqual(got, sampleConfig()) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestAMistakeNamesItsLineAndTheRemedy(t *testing.T) {
	for text, want := range map[string]string{
		"\nscrolback = 5":                         `:2: scrolback: unknown option "scrolback"; did you mean "scrollback"?`,
		`theme = "gruvbx"`:                        `:1: theme: unknown theme "gruvbx"; did you mean "gruvbox"?`,
		"[keys]\nzoom = 'z'\n\ndetatch = 'q'":     `:4: keys.detatch: unknown option "detatch"; did you mean "detach"?`,
		"[keys]\nzoom = 'hyperdrive'":             `:2: keys.zoom: "hyperdrive" is not a key`,
		"[keys]\nclose = 'q'\nzoom = 'q'":         `:3: keys.zoom: "q" is also bound to close`,
		"[keys]\nprefix = []":                     `:2: keys.prefix: needs at least one key`,
		"[notify]\nbell = true\ntheme = 'dark'":   `:3: notify.theme: is no option here; move this line above the first [heading]`,
		"[keys]\ntheme = 'dark'":                  `. To set the option theme, move this line above the first [heading]`,
		"[notify]\ncolour = 'dark'":               `:2: notify.colour: unknown option "colour"; here you can use terminal,`,
		"bell = true":                             `:1: bell: is no option here; move this line under [notify]`,
		"[keys]\nmodel = 'x'":                     `:2: keys.model: is no option here; move this line under [profiles.NAME]`,
		"# Gr\xf6\xdfe\nmouse = true":             `config.toml is not UTF-8 text (line 1)`,
		"mouse = true\nscrollback = -1":           `:2: scrollback: "-1" should be a whole number from 0 to 1000000`,
		"[vault]\nmax_size = 500":                 `:2: vault.max_size: "500" should be a size like`,
		"[vault.roots]\ncodex = 'here'":           `:2: vault.roots.codex: "here" should start with / or ~/`,
		"\n[hosts.dev]\nssh = '-v'":               `:2: hosts.dev: needs a destination`,
		"[hosts.'a:b']\nssh = 'x'":                `:1: hosts.a:b: a name cannot`,
		"[profiles.a]\n[profiles.b]\nagent='cdx'": `:3: profiles.b.agent: unknown agent "cdx"`,
		"[profiles.a]\nargs = \"-p 'a b'\"":       `:2: profiles.a.args: no shell reads this`,
		"[profiles.a.mcp.x]\nargs = []":           `:1: profiles.a.mcp.x: needs either a command or a url`,
		"[[hosts]]\nssh = 'x'":                    `:1: hosts: should be a table`,
		"mouse = true\nMouse = false":             `: mouse: is set twice`,
		"mouse = true\n\nmouse = false":           `:3: `,
		"theme = “dark”":                          `:1: this line has a curly quote`,
		"mouse = true\ntheme = dark":              `:2: text needs quotes; write theme = "dark"`,
	} {
		if _, err := Load(save(t, text), agents); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestSizesCountInPowersOfTwoAndNeedAUnit(t *testing.T) {
	for written, want := range map[string]int64{
		"2GB": 2 << 30, "2 gib": 2 << 30, "2Gi": 2 << 30, "1.5m": 3 << 19,
		"2000": 0, "500B": 0, "0GB": 0, "-1GB": 0, "1e30GB": 0, "lots": 0,
	} {
		if got, err := parseSize(written); got != want || (err == nil) != (want > 0) {
			t.Errorf("%q: got %d, %v; want %d", written, got, err, want)
		}
	}
}

func TestThePrintedDefaultsAreTheDefaults(t *testing.T) {
	got, err := Load(save(t, Defaults(agents)), agents)
	must(t, err)
	var reprinted strings.Builder
	printOptions(&reprinted, "", got.options(""))
	if reprinted.String() != Defaults(agents) {
		t.Errorf("read back as:\n%s", &reprinted)
	}
}

// An option that followed a table's heading would belong to that table.
func TestThePrintedProfileLoadsOnceItIsUncommented(t *testing.T) {
	_, example, _ := strings.Cut(Defaults(agents), "# [profiles.NAME]\n")
	example, _, _ = strings.Cut(example, "\n# Another machine")
	text := "[profiles.NAME]\n"
	for line := range strings.Lines(example) {
		if strings.Contains(line, " = ") || strings.HasPrefix(line, "# [") {
			text += strings.TrimPrefix(line, "# ")
		}
	}
	_, err := Load(save(t, strings.Replace(text, "url = ''", "url = 'http://localhost'", 1)), agents)
	must(t, err)
}

func TestEditsKeepTheRestOfTheFileAndItsLink(t *testing.T) {
	for _, newline := range []string{"\n", "\r\n"} {
		original := strings.ReplaceAll(sample, "\n", newline)
		target, link := save(t, original), filepath.Join(t.TempDir(), "config.toml")
		must(t, os.Symlink(target, link))

		host := Host{SSH: `it's "me"@box`, SSHArgs: []string{"-p", "2222"}, Command: "~/bin/hailmux"}
		must(t, AddHost(link, agents, "box.lan", host))
		must(t, SetTheme(link, agents, "light"))
		if c, err := Load(target, agents); err != nil || !reflect.DeepEqual(c.Hosts["box.lan"], host) || c.Theme != "light" {
			t.Fatalf("got %+v, %v", c, err)
		}
		for _, refused := range []error{AddHost(link, agents, "dev", host), AddHost(link, agents, "x", Host{SSH: "-v"}), RemoveHost(link, agents, "none")} {
			if refused == nil {
				t.Error("a bad edit was accepted")
			}
		}
		must(t, RemoveHost(link, agents, "box.lan"))
		if got, _ := os.ReadFile(target); string(got) != strings.Replace(original, `"gruvbox"`, `'light'`, 1) {
			t.Errorf("left:\n%s", got)
		}
	}
}

func TestABrokenFileIsNeverEdited(t *testing.T) {
	path := save(t, "theme = ")
	err := AddHost(path, agents, "dev", Host{SSH: "dev"})
	if got, _ := os.ReadFile(path); err == nil || string(got) != "theme = " {
		t.Errorf("got %v, and the file is %q", err, got)
	}
}

func TestTheConfigFollowsEveryKindOfSave(t *testing.T) {
	path := filepath.Join(t.TempDir(), "not", "yet", "config.toml")
	live := Open(path, agents)
	changed := make(chan struct{}, 64)
	defer live.Subscribe(func() { changed <- struct{}{} })()
	go live.Watch(t.Context(), new(notice.Watchers).Add, func(error) {})
	expect := func(step string, scrollback int, broken bool) {
		t.Helper()
		for live.Get().Scrollback != scrollback || (live.Err() != nil) != broken {
			select {
			case <-changed:
			case <-time.After(20 * time.Second):
				t.Fatalf("%s: scrollback is %d, error %v", step, live.Get().Scrollback, live.Err())
			}
		}
	}

	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte("scrollback = 1"), 0o600))
	expect("created", 1, false)
	must(t, os.Rename(save(t, "scrollback = 2"), path))
	expect("replaced", 2, false)
	must(t, os.Rename(save(t, "scrollback = many"), path))
	expect("broken", 2, true)
	target := save(t, "scrollback = 3")
	must(t, os.Remove(path))
	must(t, os.Symlink(target, path))
	expect("linked", 3, false)
	must(t, os.Rename(save(t, "scrollback = 4"), target))
	expect("replaced behind the link", 4, false)
	must(t, os.WriteFile(target, []byte("scrollback = 5"), 0o600))
	expect("written in place", 5, false)
	must(t, os.Remove(path))
	expect("deleted", Default(agents).Scrollback, false)
	must(t, os.WriteFile(path, []byte("scrollback = 6\ntheme = 'mine'"), 0o600))
	expect("with a theme that is missing", Default(agents).Scrollback, true)
	must(t, os.Mkdir(ThemeDir(path), 0o700))
	must(t, os.WriteFile(filepath.Join(ThemeDir(path), "mine.toml"), nil, 0o600))
	expect("with that theme", 6, false)
	must(t, os.Rename(filepath.Dir(filepath.Dir(path)), filepath.Join(t.TempDir(), "moved")))
	expect("a folder above it renamed", Default(agents).Scrollback, false)
}
