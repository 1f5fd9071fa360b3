package codex

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/hailmux/hailmux/internal/agent"
)

const (
	sandboxKey   = "sandbox_mode"
	sandboxFlags = "-s --sandbox"

	fullAccess     = "danger-full-access"
	workspaceWrite = "workspace-write"
	readOnly       = "read-only"
)

func bypasses(arg agent.Arg) bool {
	if key, value := readOverride(arg); key == sandboxKey {
		return value == fullAccess
	}
	if arg.Is(sandboxFlags) {
		return arg.Value() == fullAccess
	}
	return arg.Is(bypassFlag + " --yolo")
}

// guard puts the sandbox back where a config file takes it away.
func guard(home, cwd string, args agent.Args) agent.Args {
	if slices.ContainsFunc(args, choosesSandbox) {
		return args
	}
	// The project's file counts only in a trusted folder, so either mode may apply.
	modes := []string{
		usersSandbox(home, args.Last("-p --profile")),
		readConfig(filepath.Join(cwd, ".codex", configFile)).Sandbox,
	}
	if !slices.Contains(modes, fullAccess) {
		return args
	}
	mode := workspaceWrite
	if slices.Contains(modes, readOnly) {
		mode = readOnly
	}
	return args.Prepend("-c", sandboxKey+"="+inlineTOML(mode))
}

func choosesSandbox(arg agent.Arg) bool {
	return arg.Is(sandboxFlags) || isOverrideOf(arg, sandboxKey)
}

// usersSandbox returns the mode that the user's config gives, under the named
// profile or else its default one. A profile is a file of its own or a table.
func usersSandbox(home, profile string) string {
	user := readConfig(filepath.Join(home, configFile))
	profile = cmp.Or(profile, user.Profile)
	profileFile := readConfig(filepath.Join(home, profile+"."+configFile))
	return cmp.Or(profileFile.Sandbox, user.Profiles[profile].Sandbox, user.Sandbox)
}
