package agent

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// pluginPrefix begins the name of every plugin folder that hailmux writes.
const pluginPrefix = "hailmux-hooks-"

// Plugin says how an agent loads hooks from a folder.
type Plugin struct {
	Var      string // the variable that lists such folders
	Manifest string // the file, within one, that names it
}

// HookCommand is the shell command that hands one of a's hook payloads to hailmux.
func HookCommand(binary string, a *Agent) string {
	return shellQuote(binary) + " hook " + a.Name
}

// WritePlugin writes a plugin that holds hailmux's hooks for a, and returns its folder.
func (l Launch) WritePlugin(a *Agent) (string, error) {
	handler := map[string]any{"type": "command", "command": HookCommand(l.Binary, a)}
	hooks := map[string]any{}
	for _, event := range a.Signals.HookEvents {
		hooks[event] = []any{map[string]any{"hooks": []any{handler}}}
	}
	name := pluginPrefix + a.Name
	if _, err := l.writeJSON(filepath.Join(name, a.Program.Plugin.Manifest), map[string]string{"name": "hailmux"}); err != nil {
		return "", err
	}
	_, err := l.writeJSON(filepath.Join(name, "hooks", "hooks.json"), map[string]any{"hooks": hooks})
	return filepath.Join(l.Dir, name), err
}

// Env returns the plugin variable as KEY=VALUE: the user's folders in env, then dirs.
// A folder of hailmux's that env inherited is left out, so that no hook fires twice.
func (p Plugin) Env(env []string, dirs ...string) string {
	theirs := slices.DeleteFunc(filepath.SplitList(EnvValue(env, p.Var)), func(dir string) bool {
		return strings.HasPrefix(filepath.Base(dir), pluginPrefix)
	})
	return p.Var + "=" + strings.Join(append(theirs, dirs...), string(filepath.ListSeparator))
}

// ShellEnv returns the variables, to set over env, that wire a's hooks in a shell
// whose start-up files have moved the shims aside. It writes only under dir.
func ShellEnv(a *Agent, binary, dir string, env []string) ([]string, error) {
	plugin := a.Program.Plugin
	if plugin.Var == "" {
		return nil, nil
	}
	folder, err := Launch{Binary: binary, Dir: dir}.WritePlugin(a)
	if err != nil {
		return nil, err
	}
	return []string{plugin.Env(env, folder)}, nil
}

// Rehearse returns the wiring that the installed agent rejects, for [Launch.Without].
// It is for a caller that will become the agent, and so cannot launch it again.
func Rehearse(ctx context.Context, a *Agent, l Launch) []string {
	dryRun := a.Program.DryRun
	l.Args = nil
	for dryRun != nil {
		plan, err := Prepare(a, l)
		if err != nil {
			break
		}
		cmd := exec.CommandContext(ctx, plan.Argv[0], slices.Concat(plan.Argv[1:], dryRun)...)
		cmd.Env, cmd.WaitDelay = plan.Environ(l.Env), time.Second
		output, _ := cmd.CombinedOutput() // only a complaint matters
		rejected := a.Rejected(string(output))
		if rejected == "" || slices.Contains(l.Without, rejected) {
			break
		}
		l.Without = append(l.Without, rejected)
	}
	return l.Without
}
