//go:build real

package real

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/testkit"
)

// enters starts an agent from the pane's shell.
func (c chat) enters(agent string) {
	c.t.Helper()
	c.Run("send", c.pane, agent)
	c.AwaitPane(c.pane, "hold an idle agent", func(p api.Pane) bool { return string(p.Agent) == agent && p.State == api.StateIdle })
}

func TestTheShimsStayFirstWhateverAShellsFilesDoToPath(t *testing.T) {
	t.Parallel()
	// Each file puts the agents' folder first at once, as nvm does, and before each prompt, as mise does.
	const (
		bashFile = "export FROM=file PATH=%[1]s:$PATH\nPROMPT_COMMAND='PATH=%[1]s:$PATH'\n"
		zshFile  = "export FROM=file PATH=%[1]s:$PATH\nprecmd() { PATH=%[1]s:$PATH }\n"
		fishFile = "set -x FROM file\nset PATH %[1]s $PATH\nfunction early --on-event fish_prompt; set PATH %[1]s $PATH; end\n"
	)
	for _, shell := range []struct{ command, file, text, zdotdir string }{
		{"bash", "~/.bashrc", bashFile, ""},
		{"bash -l", "~/.bash_profile", bashFile, ""},
		{"zsh", "~/.zshrc", zshFile, ""},
		{"zsh -l", "~/zsh/.zprofile", zshFile, "~/zsh"},
		{"fish", "~/.config/fish/config.fish", fishFile, ""},
	} {
		t.Run(shell.command, func(t *testing.T) {
			t.Parallel()
			argv := strings.Fields(shell.command)
			argv[0] = testkit.Tool(t, argv[0])
			h := testkit.New(t)
			h.Configure("shell = ['" + strings.Join(argv, "', '") + "']\n")
			text := fmt.Sprintf(shell.text, h.Bin)
			h.Write(shell.file, text)
			if shell.zdotdir != "" {
				h.Setenv("ZDOTDIR", h.Path(shell.zdotdir))
			}
			c := chat{Home: h, t: t, pane: h.Open()}
			h.Run("send", c.pane, `sh -c 'echo "$FROM,$ZDOTDIR,$HAILMUX_ZDOTDIR,$HAILMUX_LOGIN." > seen'`)
			h.Eventually("the command has run", func() bool { return h.Read("seen") != "" })
			if got, want := h.Read("seen"), "file,"+h.Getenv("ZDOTDIR")+",,.\n"; got != want {
				t.Errorf("a command sees %q, want %q", got, want)
			}
			// Codex has no hooks but those that its shim gives it.
			c.enters("codex")
			c.says("[say hello]", "hello")
			if !c.hasHooks() {
				t.Error("no hook arrived")
			}
			if h.Read(shell.file) != text {
				t.Error("the user's file has changed")
			}
		})
	}
}

func TestAShellPaneReadsTheProfileAndKeepsItsPath(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ shell, file string }{
		{"bash", "~/.bash_profile"},
		{"bash", "~/.bashrc"},
		{"zsh", "~/.zprofile"},
	} {
		t.Run(c.file, func(t *testing.T) {
			t.Parallel()
			h := testkit.New(t)
			h.Setenv("SHELL", testkit.Tool(t, c.shell))
			if err := os.Remove(h.Path("~/.profile")); err != nil {
				t.Fatal(err)
			}
			h.Write("~/.zshrc", "") // Without one, zsh offers to make it.
			h.Write(c.file, "alias greet='echo from the file'\n")
			h.Write(h.Bin+"/mine", "#!/bin/sh\n")
			pane := h.Open()
			h.Run("send", pane, `{ greet; command -v mine; echo "${PATH%%:*}" | grep -o shims; } >part; mv part seen`)
			h.Eventually("the commands have run", func() bool { return h.Read("seen") != "" })
			if got, want := h.Read("seen"), "from the file\n"+h.Bin+"/mine\nshims\n"; got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestZshKeepsThePanesPathThroughTheSystemsProfile(t *testing.T) {
	t.Parallel()
	// This reads the files in zsh's order, with what macOS does in place of /etc/zprofile.
	const login = `setopt rcs
		source $ZDOTDIR/.zshenv
		PATH=/usr/bin:/new:/venv
		source ${ZDOTDIR:-$HOME}/.zprofile
		print $PATH ${ZDOTDIR-unset}`
	zsh := testkit.Tool(t, "zsh")
	env := []string{"HOME=" + t.TempDir(), "PATH=/venv:/usr/bin"}
	shell, err := launch.Shell{Argv: []string{zsh, "-l"}, Env: env}.Wired(home.Dirs{State: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), zsh, "-f", "-l", "-c", login)
	cmd.Env = shell.Env
	out, err := cmd.CombinedOutput()
	if want := "/venv:/usr/bin:/new unset\n"; err != nil || string(out) != want {
		t.Errorf("got %q, %v; want %q", out, err, want)
	}
}
