package dialect

import (
	"path/filepath"
	"slices"

	"github.com/hailmux/hailmux/internal/agent"
)

// ImitateCommon reads the flags that several agents share, and the hooks of
// their settings and plugins.
func (s *Session) ImitateCommon(p agent.Program, args agent.Args) {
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
