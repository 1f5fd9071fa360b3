package config

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/home"
)

func TestAMistakeInAProjectsFileIsNamedWithItsLine(t *testing.T) {
	const two = "[[tabs]]\nname = 'a'\n[[tabs.panes]]\nname = 'x'\n[[tabs]]\n[[tabs.panes]]\nname = 'y'\n[[tabs.panes]]\n" // 8 lines
	for text, want := range map[string]string{
		two + "comand = 'ls'":                    `:9: tabs.panes.comand: unknown option "comand"; did you mean "command"`,
		two + "name = 'x'":                       `:9: tabs.panes.name: another pane is named "x"`,
		two + "\nsplit = 'left'":                 `:10: tabs.panes.split: unknown split "left"`,
		two + "size = 100":                       ":9: tabs.panes.size: ",
		two + "beside = 'x'":                     ":9: tabs.panes.beside: no pane above it in this tab",
		two + "cwd = '.'\nmodel = 'big'":         ":10: tabs.panes.model: is for an agent",
		two + "safe_tools = true":                ":9: tabs.panes.safe_tools: is for an agent",
		two + "args = ['a']":                     ":9: tabs.panes.args: needs an agent or a command",
		two + "agent = 'a'\nok_on = 'b'":         ":10: tabs.panes.ok_on: is for a shell or a command",
		two + "profile = 'a'\nenv = { A = 'b' }": ":10: tabs.panes.env: cannot go with a profile",
		two + "command = 'a && b'":               ":9: tabs.panes.command: no shell reads this",
		two + `command = ["\u0000"]`:             ":8: tabs.panes: has a NUL",
		two + "[tabs.panes.mcp.a]\nargs = 'b'":   ":9: tabs.panes.mcp.a: needs either a command or a url",
		two + "check = 'make'":                   ":9: tabs.panes.check: is no option here; move this line above",
		two + "[[tabs]]\nname = 'b'":             ":9: tabs: needs a pane",
		"[[tabs]]\nagent = 'a'":                  ":2: tabs.agent: is no option here; move this line under [[tabs.panes]]",
		"\n[tabs]\nname = 'a'":                   ":2: tabs: each of these begins with the line [[tabs]]",
		"[[tabs]]\npanes = [\n{},\n{size = 0}]":  ":4: tabs.panes.size: ",
		"[worktree]\ncopy = ['a', '../b']":       `:2: worktree.copy: "../b" should be a path inside the project`,
		"[worktree]\ncopy = '/etc/b'":            ":2: worktree.copy: ",

		two + "[[tabs]]\nname = 'a'\n[[tabs.panes]]":          `:10: tabs.name: another tab is named "a"`,
		"[[tabs]]\n" + strings.Repeat("[[tabs.panes]]\n", 65): ":66: tabs.panes: is one too many",
	} {
		if _, err := parseProject("f", []byte(text)); err == nil || !strings.Contains(err.Error(), "f"+want) {
			t.Errorf("%q gives %v, want %s", strings.TrimPrefix(text, two), err, want)
		}
	}
}

func TestSavedTabsKeepTheRestOfTheFile(t *testing.T) {
	const before = `# top
[[tabs]]
name = "one" # first

# about a
[[tabs.panes]]
name = "a"
command = [
  "a", # inside
]
[tabs.panes.env]
name = "kept"

# about b
[[tabs.panes]] # gone
name = "b"

[[tabs.panes]]
Name = "c"
split = "down" # why

# the rest
[worktree]
setup = "x"`
	const after = `# top
[[tabs]]
name = 'uno' # first

[[tabs.panes]]
Name = "c"
# why

# about a
[[tabs.panes]]
name = "a"
command = [
  "a", # inside
]
size = 20
[tabs.panes.env]
name = "kept"

[[tabs]]
name = 'two'

[[tabs.panes]]
name = 'd'
agent = 'x'

# about b
# gone

# the rest
[worktree]
setup = "x"
`
	for _, end := range []string{"\n", "\r\n"} {
		p, err := parseProject("f", []byte(strings.ReplaceAll(before, "\n", end)))
		if err != nil {
			t.Fatal(err)
		}
		a, c := p.Panes()[0], p.Panes()[2]
		a.Size = 20
		c.Split = ""
		added := Pane{Name: "d", Program: Program{Profile: Profile{Agent: "x"}}}
		next, err := p.WithTabs([]Tab{{Name: "uno", Panes: []Pane{c, a}}, {Name: "two", Panes: []Pane{added}}})
		if want := strings.ReplaceAll(after, "\n", end); err != nil || string(next.data) != want {
			t.Fatalf("got %v and:\n%s", err, next.data)
		}
		if again, err := next.WithTabs(next.Tabs); err != nil || string(again.data) != string(next.data) {
			t.Errorf("saving again gives %v and:\n%s", err, again.data)
		}
	}
	inline, _ := parseProject("f", []byte("[[tabs]]\npanes = [{}]"))
	if _, err := inline.WithTabs(inline.Tabs); err == nil || !strings.Contains(err.Error(), "f:2: tabs.panes: is written inline") {
		t.Errorf("inline panes give %v", err)
	}
}

func TestAKeptProfileComesBackWhole(t *testing.T) {
	t.Setenv(home.EnvHome, t.TempDir())
	t.Setenv(home.EnvState, "")
	want := Profile{
		Command: []string{"wrap", "it"}, Env: map[string]string{"A b": "c\nd"}, Instructions: `"quoted"`, MCPOnly: true, BypassPermissions: true, OnLimit: "wait",
		MCP: map[string]MCPServer{"docs": {URL: "u", Headers: map[string]string{"H": "v"}}, "own": {Command: "c", Args: []string{"a"}}},
	}
	name, err := KeepProfile(want)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := Default(agent.Registry{}).Profile(name); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v and %v", got, err)
	}
}

func TestSavingFollowsNoLinkToAnotherFile(t *testing.T) {
	dir := t.TempDir()
	if err := os.Symlink("profile", dir+"/hailmux.toml"); err != nil {
		t.Fatal(err)
	}
	empty, _ := LoadProject(dir + "/hailmux.toml")
	next, _ := empty.WithTabs([]Tab{{Panes: []Pane{{Name: "a"}}}})
	err := next.Save(empty)
	if _, missing := os.Stat(dir + "/profile"); err == nil || missing == nil {
		t.Errorf("saving gave %v, and the link's target %v", err, missing)
	}
}
