package agent

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/sys/atomicfile"
)

const (
	// pluginPrefix begins the name of every plugin folder that hailmux writes.
	pluginPrefix = "hailmux-hooks-"
	// usualHookFile is read from a plugin without being named.
	usualHookFile = "hooks/hooks.json"
	// moduleHookFile names a plugin's module.
	moduleHookFile = "./hooks/meter.json"
)

// Plugin says how an agent loads hooks from a folder. That is how hailmux wires
// its hooks without changing the user's settings.
type Plugin struct {
	// Var is the variable that lists such folders. It is empty if the agent has no plugins.
	Var string
	// Flag is the flag that names one.
	Flag string
	// PreferFlag makes a launch use the flag in place of the variable, so that
	// an agent which this one runs does not inherit the hooks.
	PreferFlag bool
	// Manifest is the file, within a folder, that gives the plugin's name.
	Manifest string
	// Meter, if set, returns a JavaScript module that gives [HookMeter] payloads to a command.
	Meter func(hook []string) string
}

// HookCommand is the shell command that hands one of a's hook payloads to hailmux.
func HookCommand(binary string, a *Agent) string {
	return ShellQuote(binary) + " hook " + a.Name
}

// ShellEnv returns the variables, to set over env, that wire a's hooks in a shell
// whose start-up files have moved the shims aside. It writes only under dir.
func ShellEnv(a *Agent, binary, dir string, env []string) ([]string, error) {
	plugin := a.Program.Plugin
	if plugin.Var == "" || a.Policy(env).NoPlugins.IsSet() {
		return nil, nil
	}
	folder, err := a.writePlugin(a.reportingHooks(binary), "", dir)
	if err != nil {
		return nil, err
	}
	return []string{plugin.variable(env, folder)}, nil
}

// wirePlugin returns the arguments and the variables that load hailmux's hooks.
func (a *Agent) wirePlugin(l Launch, args Args) (Args, []string, error) {
	plugin := a.Program.Plugin
	hooks := a.reportingHooks(l.Binary)
	if l.Print != nil {
		hooks = a.guardingHooks(l)
	}
	if plugin.Var == "" || len(hooks) == 0 {
		return args, nil, nil
	}
	if slices.Contains(l.Without, plugin.Flag) || a.Policy(l.Env).NoPlugins.IsSet() {
		return args, plugin.withoutOurs(l.Env), nil
	}
	folder, err := a.writePlugin(hooks, a.meterModule(l), l.Dir)
	if err != nil {
		return nil, nil, err
	}
	// The user's own use of the flag would make the agent ignore the variable.
	if plugin.PreferFlag || args.Has(Names(plugin.Flag)) {
		args = args.prependJoined(plugin.Flag, folder)
	}
	// A guard is named in both ways. The variable gets past a wrapper that drops its arguments, and running twice does no harm.
	isGuard := l.Print != nil && l.SafeTools
	if !plugin.PreferFlag || isGuard {
		return args, []string{plugin.variable(l.Env, folder)}, nil
	}
	return args, plugin.withoutOurs(l.Env), nil
}

// reportingHooks returns, by event, the commands that report to hailmux. With no binary there are none.
func (a *Agent) reportingHooks(binary string) map[string]string {
	if binary == "" {
		return nil
	}
	hooks := map[string]string{}
	for _, event := range a.Signals.HookEvents {
		hooks[event] = HookCommand(binary, a)
	}
	return hooks
}

// meterModule returns the module that reports a launch's cost, or "".
func (a *Agent) meterModule(l Launch) string {
	if a.Program.Plugin.Meter == nil || !l.Meter || l.Print != nil {
		return ""
	}
	return a.Program.Plugin.Meter([]string{l.Binary, "hook", a.Name})
}

// writePlugin writes a plugin under dir that runs a command for each event, and
// any module. It returns its folder.
func (a *Agent) writePlugin(hooks map[string]string, module, dir string) (string, error) {
	folder := filepath.Join(dir, pluginPrefix+a.Name)
	if module != "" { // Shells share a dir, in which the plugin without one is in use too.
		folder += "-meter"
	}
	manifest := pluginManifest{Name: "hailmux"}
	files := map[string]map[string]any{usualHookFile: {}}
	for _, event := range slices.Sorted(maps.Keys(hooks)) {
		file := usualHookFile
		// An older version drops a whole file for one event that it does not know.
		if a.isAddedEvent(event) {
			file = "./hooks/" + event + ".json"
			files[file] = map[string]any{}
			manifest.Hooks = append(manifest.Hooks, file)
		}
		handler := map[string]any{"type": "command", "command": hooks[event]}
		files[file][event] = []any{map[string]any{"hooks": []any{handler}}}
	}
	for file, events := range files {
		if err := writeJSON(filepath.Join(folder, file), map[string]any{"hooks": events}); err != nil {
			return "", err
		}
	}
	if module != "" {
		manifest.Hooks = append(manifest.Hooks, moduleHookFile)
		if err := writeModule(folder, module); err != nil {
			return "", err
		}
	}
	return folder, writeJSON(filepath.Join(folder, a.Program.Plugin.Manifest), manifest)
}

func writeModule(folder, module string) error {
	const name = "./meter.js"
	listing := filepath.Join(folder, moduleHookFile)
	if err := atomicfile.Ensure(filepath.Join(filepath.Dir(listing), name), []byte(module), 0o600); err != nil {
		return err
	}
	// A version that knows no modules needs the hooks, though there are none.
	return writeJSON(listing, map[string]any{"hooks": map[string]any{}, "modules": []string{name}})
}

type pluginManifest struct {
	Name string `json:"name"`
	// Hooks are the files of hooks beside the usual one.
	Hooks []string `json:"hooks,omitempty"`
}

// Unwire returns env without what hailmux set in it for a launch of a.
func (a *Agent) Unwire(env []string) []string {
	env = slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return slices.Contains(a.Program.AgentView.Off, entry) })
	plugin := a.Program.Plugin
	if plugin.Var == "" {
		return env
	}
	if usersOwn := plugin.variable(env); usersOwn != plugin.Var+"=" {
		return SetEnv(env, usersOwn)
	}
	return UnsetEnv(env, plugin.Var)
}

// withoutOurs returns what to set over env so that Var names only the user's folders.
func (p Plugin) withoutOurs(env []string) []string {
	if EnvValue(env, p.Var) == "" {
		return nil
	}
	return []string{p.variable(env)}
}

// variable returns Var as KEY=VALUE: the user's folders in env, and then ours.
// A folder of hailmux's that env inherited is left out, so that no hook fires twice.
func (p Plugin) variable(env []string, ours ...string) string {
	folders := filepath.SplitList(EnvValue(env, p.Var))
	folders = slices.DeleteFunc(folders, func(folder string) bool {
		return strings.HasPrefix(filepath.Base(folder), pluginPrefix)
	})
	folders = append(folders, ours...)
	return p.Var + "=" + strings.Join(folders, string(filepath.ListSeparator))
}
