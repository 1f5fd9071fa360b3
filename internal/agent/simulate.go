package agent

import (
	"path/filepath"
	"slices"

	"github.com/hailmux/hailmux/internal/sim/dialect"
)

// Simulated imitates an agent, for the demo and the tests.
type Simulated interface {
	// Imitate reads the command line into s, and returns the dialect that acts on it.
	Imitate(s *dialect.Session, args Args) dialect.Dialect
}

// Last returns the value of the last use of any of the flags, or "".
func (args Args) Last(flags Names) string {
	for _, arg := range slices.Backward(args) {
		if arg.Is(flags) {
			return arg.Value()
		}
	}
	return ""
}

// Operands returns the words that belong to no flag.
func (args Args) Operands() []string {
	var words []string
	for _, arg := range args {
		if arg.Flag == "" || arg.Flag == "--" {
			words = append(words, arg.Values...)
		}
	}
	return words
}

// ImitateCommon reads the flags that several agents share, and the hooks of
// their settings and plugins.
func (p Program) ImitateCommon(s *dialect.Session, args Args) {
	s.ID, s.Resume, s.Fork = args.Last("--session-id"), args.Last("--resume -r"), args.Has("--fork-session")
	if model := args.Last("--model"); model != "" {
		s.Model = model
	}
	if words := args.Operands(); len(words) > 0 {
		s.Prompt = words[0]
	}
	plugins := filepath.SplitList(s.Getenv(p.Plugin.Var))
	for _, arg := range args {
		if arg.Is("--plugin-dir") {
			plugins = append(plugins, arg.Values...)
		}
	}
	s.AddHooks(filepath.Join(s.Root, "settings.json"))
	for _, dir := range slices.Compact(plugins) {
		s.AddHooks(filepath.Join(dir, "hooks", "hooks.json"))
	}
}
