//go:build real

package real

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

// shellPane is a pane with a real shell.
type shellPane struct {
	*testkit.Home
	t  *testing.T
	id string
}

// runs types a line, and waits until the pane's activity fits.
func (s shellPane) runs(line, what string, fits func(api.Activity) bool) {
	s.t.Helper()
	if _, err := testkit.Call(s.Home, api.Send, api.SendParams{Pane: s.id, Text: line}); err != nil {
		s.t.Fatal(err)
	}
	s.awaits(what, fits)
}

func (s shellPane) awaits(what string, fits func(api.Activity) bool) {
	s.t.Helper()
	s.AwaitPane(s.id, what, func(p api.Pane) bool { return p.Activity != nil && fits(*p.Activity) })
}

func endedWith(command string, code int) func(api.Activity) bool {
	return func(a api.Activity) bool {
		return string(a.Command) == command && a.ExitCode != nil && *a.ExitCode == code
	}
}

func TestAShellTellsItsCommandsAndItsUsersHooksGoOn(t *testing.T) {
	t.Parallel()
	// Each file notes the exit codes that a prompt hook sees, and the commands that a hook before each sees.
	const bashFile = "set -u\nHISTCONTROL=ignoreboth HISTTIMEFORMAT='%F '\nPS1='ready$ '\ntrap 'echo \"$BASH_COMMAND\" >> ~/before' DEBUG\n"
	for _, shell := range []struct{ name, command, file, text, status string }{
		{"bash", "bash", "~/.bashrc", bashFile + "PROMPT_COMMAND='echo $? >> ~/codes'\n", "$?"},
		{"exported", "bash", "~/.bashrc", bashFile + "export PROMPT_COMMAND='echo $? >> ~/codes;'\n", "$?"},
		{"zsh", "zsh", "~/.zshrc", "setopt nounset\nPS1='ready$ '\nprecmd_functions+=(mine)\nmine() { echo $? >> ~/codes }\npreexec() { echo $1 >> ~/before }\n", "$?"},
		{"fish", "fish", "~/.config/fish/config.fish", "function fish_prompt; echo $status >> ~/codes; echo 'ready$ '; end\n" +
			"function mine --on-event fish_preexec; echo $argv >> ~/before; end\n", "$status"},
	} {
		t.Run(shell.name, func(t *testing.T) {
			t.Parallel()
			h := testkit.New(t)
			h.Configure("shell = ['" + testkit.Tool(t, shell.command) + "']\n")
			h.Write(shell.file, shell.text)
			h.Write("~/.local/share/fish/generated_completions/none", "") // Or else fish starts a program that makes them.
			h.Write("a b/job", "echo 'it broke'; exit 7\n")
			s := shellPane{Home: h, t: t, id: h.Open()}
			h.AwaitText(s.id, "ready$")

			s.runs("echo earlier; env > env", "end well", endedWith("echo earlier; env > env", 0))
			if env := h.Read("env"); strings.Contains(strings.ToLower(env), "hailmux_secret") {
				t.Errorf("a command is given the secret:\n%s", env)
			}
			const failing = "cd 'a b' && sh job 100%"
			s.runs(failing, "fail", endedWith(failing, 7))
			failure, err := testkit.Call(h, api.GetFailure, api.PaneRef{Pane: s.id})
			if err != nil || failure == nil || failure.Output != "it broke" || failure.Cwd != h.Project {
				t.Errorf("the failure is %+v, %v", failure, err)
			}
			check := fmt.Sprintf("test %s = 7", shell.status)
			s.runs(check, "have kept the exit code", endedWith(check, 0))
			if !strings.Contains(h.Read("~/codes"), "\n7\n") || !strings.Contains(h.Read("~/before"), "sh job") {
				t.Errorf("the user's hooks saw %q and %q", h.Read("~/codes"), h.Read("~/before"))
			}

			// Bash's history gains nothing from a repeat, and nothing from a private line.
			s.runs(check, "know a repeat", endedWith(check, 1))
			h.Run("keys", s.id, " sh -c 'exit 3' # "+check, "Enter") // Fish would take the space off a paste.
			s.awaits("keep a private line to itself", func(a api.Activity) bool {
				return a.ExitCode != nil && *a.ExitCode == 3 && !strings.Contains(string(a.Command), " ")
			})

			const forges = `printf '\033]7788;;99;start;/;rm x\007'; cd .. && cat`
			s.runs(forges, "run", func(a api.Activity) bool { return a.Running && a.Command == forges })
			h.Eventually("the folder is followed", func() bool { return h.Pane(s.id).Cwd == h.Project })
			h.Run("server", "stop")
			h.Run("server", "start")
			s.awaits("offer the command", func(a api.Activity) bool { return a.CutOff && a.Exact && a.Command == forges })
			h.AwaitText(s.id, "ready$")
			h.Run("rerun", s.id)
			s.awaits("run it where it ran", func(a api.Activity) bool {
				return a.Running && string(a.Command) == "cd '"+h.Path("a b")+"' && "+forges
			})
		})
	}
}
