package agent

import (
	"encoding/json"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/sys/atomicfile"
)

// wiredVar names the variables that a [Wiring] has set, so that they can be taken out again.
const wiredVar = "HAILMUX_WIRED"

// Wiring is how a definition has each launch load hailmux's hooks. Its texts may
// hold the [WiringPlaceholders].
type Wiring struct {
	Args []string
	Env  map[string]string
	// Files are written, by their paths, into a folder of hailmux's own.
	Files map[string]string
}

// WiringPlaceholders lists what a [Wiring] can ask for.
func WiringPlaceholders() []string { return slices.Sorted(maps.Keys(wiringValues("", "", &Agent{}))) }

func wiringValues(folder, binary string, a *Agent) map[string]string {
	command := HookCommand(binary, a)
	commandJSON, _ := json.Marshal(command) // Strings always encode.
	argvJSON, _ := json.Marshal([]string{binary, "hook", a.Name})
	return map[string]string{
		"{{dir}}":          folder,
		"{{dir_url}}":      (&url.URL{Scheme: "file", Path: folder}).String(),
		"{{command}}":      command,
		"{{command_json}}": string(commandJSON),
		"{{argv_json}}":    string(argvJSON),
	}
}

// wire writes the files of the agent's [Wiring], and adds its arguments and variables to a plan.
func (a *Agent) wire(l Launch, plan Plan) (Plan, error) {
	w := a.Program.Wiring
	if l.Binary == "" {
		return plan, nil
	}
	folder := filepath.Join(l.Dir, pluginPrefix+a.Name)
	var pairs []string
	for name, value := range wiringValues(folder, l.Binary, a) {
		pairs = append(pairs, name, value)
	}
	fill := strings.NewReplacer(pairs...).Replace
	for name, text := range w.Files {
		if err := atomicfile.Ensure(filepath.Join(folder, name), []byte(fill(text)), 0o600); err != nil {
			return plan, err
		}
	}
	for _, word := range slices.Backward(w.Args) {
		plan.Argv = slices.Insert(plan.Argv, 0, fill(word))
	}
	usersEnv := WithoutWiring(l.Env)
	var wired []string
	for _, name := range slices.Sorted(maps.Keys(w.Env)) {
		if EnvValue(usersEnv, name) != "" { // It may hold the user's permissions.
			plan.Warnings = append(plan.Warnings, name+" is set already, so hailmux's hooks may not reach "+a.Label+".")
			continue
		}
		plan.Env = append(plan.Env, name+"="+fill(w.Env[name]))
		wired = append(wired, name)
	}
	if wired != nil {
		plan.Env = append(plan.Env, wiredVar+"="+strings.Join(wired, " "))
	}
	return plan, nil
}

// WithoutWiring returns env without the variables that a [Wiring] has set in it.
func WithoutWiring(env []string) []string {
	return UnsetEnv(env, append(strings.Fields(EnvValue(env, wiredVar)), wiredVar)...)
}
