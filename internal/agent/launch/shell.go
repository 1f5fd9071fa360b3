package launch

import (
	"cmp"
	"crypto/rand"
	_ "embed"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/atomicfile"
	"github.com/hailmux/hailmux/internal/sys/home"
)

var (
	//go:embed startup/bashrc
	bashStartup []byte
	//go:embed startup/zshenv
	zshStartup []byte
	//go:embed startup/zprofile
	zshProfile []byte
	//go:embed startup/init.fish
	fishStartup string
)

// The variables that the start-up files read, and then remove.
const (
	envSecret       = "HAILMUX_SECRET"
	envLogin        = "HAILMUX_LOGIN"
	envUsersZDOTDIR = "HAILMUX_ZDOTDIR"
)

// Shell is how a shell is started.
type Shell struct {
	Argv []string
	Env  []string
}

// DefaultShell returns the command of a shell pane when the config names none.
// It is a login shell, as in tmux and in a Mac's terminals, unless it is of a
// kind whose profile could take the shims off PATH for good.
func DefaultShell(env []string) []string {
	shell := cmp.Or(agent.EnvValue(env, "SHELL"), "/bin/sh")
	if agent.Names("bash zsh fish").Has(filepath.Base(shell)) {
		return []string{shell, "-l"}
	}
	return []string{shell}
}

// Wired has bash, zsh or fish mark the start and the end of each command. They
// also put the shims first on PATH again before each, since a start-up file or a
// version manager may put a real agent there. Any other command stays as it is,
// and so does a shell after an error.
func (s Shell) Wired(dirs home.Dirs) (Shell, error) {
	if slices.ContainsFunc(s.Argv[1:], mayChangeStartup) {
		return s, nil
	}
	folder := filepath.Join(dirs.Wiring(), "startup")
	switch strings.TrimPrefix(filepath.Base(s.Argv[0]), "-") {
	case "bash":
		return s.bash(filepath.Join(folder, "bashrc"))
	case "zsh":
		return s.zsh(folder)
	case "fish":
		s.Argv = slices.Concat(s.Argv, []string{"--init-command", fishStartup})
		return s.withSecret(), nil
	}
	return s, nil
}

func (s Shell) withSecret() Shell {
	s.Env = agent.SetEnv(s.Env, envSecret+"="+rand.Text())
	return s
}

// SecretIn returns the secret in the marks of a shell that starts with env, or "" if it sends none.
func SecretIn(env []string) string { return agent.EnvValue(env, envSecret) }

func mayChangeStartup(arg string) bool { return !asksForLogin(arg) && arg != "-i" }

func asksForLogin(arg string) bool { return agent.Names("-l --login -il -li").Has(arg) }

// bash starts no login shell, which would ignore the file. The file reads the profile instead.
func (s Shell) bash(file string) (Shell, error) {
	if err := atomicfile.Ensure(file, bashStartup, 0o600); err != nil {
		return s, err
	}
	name, isLogin := strings.CutPrefix(s.Argv[0], "-")
	if isLogin || slices.ContainsFunc(s.Argv[1:], asksForLogin) {
		s.Env = agent.SetEnv(s.Env, envLogin+"=1")
	}
	s.Argv = []string{name, "--rcfile", file}
	return s.withSecret(), nil
}

func (s Shell) zsh(folder string) (Shell, error) {
	if err := atomicfile.Ensure(filepath.Join(folder, ".zshenv"), zshStartup, 0o600); err != nil {
		return s, err
	}
	if err := atomicfile.Ensure(filepath.Join(folder, ".zprofile"), zshProfile, 0o600); err != nil {
		return s, err
	}
	s.Env = agent.SetEnv(s.Env, envUsersZDOTDIR+"="+agent.EnvValue(s.Env, "ZDOTDIR"), "ZDOTDIR="+folder)
	return s.withSecret(), nil
}

// withUsersZDOTDIR undoes [Shell.zsh] in an environment that was read from a
// running shell. The system shows that as it was when the shell started.
func withUsersZDOTDIR(env []string) []string {
	if own := agent.EnvValue(env, envUsersZDOTDIR); own != "" {
		return agent.SetEnv(env, "ZDOTDIR="+own)
	}
	return env
}

// IsInteractiveShell reports whether argv runs a shell, and gives it no script.
func IsInteractiveShell(argv []string) bool {
	for i := 1; i < len(argv); i++ {
		isStartupCode := argv[i-1] == "--rcfile" || argv[i-1] == "--init-command"
		if !isStartupCode && !strings.HasPrefix(argv[i], "-") {
			return false
		}
	}
	return len(argv) > 0 && agent.IsShell(ProgramName(argv))
}

// ProgramName drops the dash that marks a login shell.
func ProgramName(argv []string) string { return strings.TrimPrefix(filepath.Base(argv[0]), "-") }
