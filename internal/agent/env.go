package agent

import (
	"slices"
	"strings"
)

// EnvValue returns the last value that env gives to name.
func EnvValue(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// SetEnv returns a copy of env with the KEY=VALUE entries in place of any of the same names.
func SetEnv(env []string, entries ...string) []string {
	replaced := map[string]bool{}
	for _, entry := range entries {
		replaced[envName(entry)] = true
	}
	kept := DropEnv(env, func(name string) bool { return replaced[name] })
	return append(kept, entries...)
}

// UnsetEnv returns a copy of env without the named variables.
func UnsetEnv(env []string, names ...string) []string {
	return DropEnv(env, func(name string) bool { return slices.Contains(names, name) })
}

// DropEnv returns a copy of env without the variables whose names are unwanted.
func DropEnv(env []string, unwanted func(name string) bool) []string {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return unwanted(envName(entry)) })
}

func envName(entry string) string {
	name, _, _ := strings.Cut(entry, "=")
	return name
}
