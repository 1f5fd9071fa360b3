package dialect

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
)

// ReadCommonArgs is [Dialect.ReadArgs] for the flags that several agents share,
// and for the hooks of their settings and plugins.
func ReadCommonArgs(s *Session, program agent.Program, args agent.Args) {
	s.ID = args.Last("--session-id")
	s.Resume = args.Last("--resume -r")
	s.Fork = args.Has("--fork-session")
	s.Model = cmp.Or(args.Last("--model"), s.Model)
	if !s.Bypass {
		s.Mode = cmp.Or(args.Last("--permission-mode"), s.Mode)
	}
	if words := args.Operands(); len(words) > 0 {
		s.Prompt = words[0]
	}

	s.AddHooks(filepath.Join(s.Home, "settings.json"))
	plugins := filepath.SplitList(agent.EnvValue(s.Env, program.Plugin.Var))
	for _, arg := range args {
		if arg.Is("--plugin-dir") {
			plugins = append(plugins, arg.Values...)
		}
	}
	for _, dir := range slices.Compact(plugins) {
		s.AddHooks(filepath.Join(dir, "hooks", "hooks.json"))
		manifest, _ := os.ReadFile(filepath.Join(dir, program.Plugin.Manifest))
		for _, file := range gjson.GetBytes(manifest, "hooks").Array() {
			s.AddHooks(filepath.Join(dir, file.Str))
		}
	}
}

// ProjectFiles describes transcripts that lie at projects/FOLDER/ID.jsonl, in
// which each record names the one before.
type ProjectFiles struct {
	// Folder names the folder of a working directory.
	Folder func(cwd string) string
	// IDField is the member that holds a record's id.
	IDField string
	// Message returns what a record says, if anything.
	Message func(record gjson.Result) (role, text string)
	// ResumesInPlace is true if a session that is resumed in another directory
	// keeps its file. Otherwise it gets a second file with the same id.
	ResumesInPlace bool
	// ForksPaths is true if a fork takes a transcript's path in place of an id.
	ForksPaths bool
	// Fork begins the session's transcript from that of its parent.
	Fork func(s *Session, parent string)
}

// Open is for [Dialect.Open].
func (p ProjectFiles) Open(s *Session) error {
	s.ID = cmp.Or(s.ID, uuid.NewString())
	s.Transcript = p.path(s)
	s.LastRecord = nil
	if s.Resume == "" {
		return nil
	}
	path, content := s.FindFile("projects/*/" + s.Resume + ".jsonl")
	if data, err := os.ReadFile(s.Resume); p.ForksPaths && s.Fork && filepath.IsAbs(s.Resume) && err == nil {
		path = s.Resume
		content = string(data)
	}
	if path == "" {
		return fmt.Errorf("No conversation found with session ID: %s", s.Resume) //nolint:staticcheck // These are the agents' words.
	}
	for line := range strings.Lines(content) {
		record := gjson.Parse(line)
		if id := record.Get(p.IDField); id.Exists() {
			s.LastRecord = id.String()
		}
		s.Recall(p.Message(record))
	}
	if s.Fork {
		p.Fork(s, content)
		return nil
	}
	s.ID = s.Resume
	s.Source = "resume"
	s.Transcript = p.path(s)
	if p.ResumesInPlace {
		s.Transcript = path
	}
	return nil
}

func (p ProjectFiles) path(s *Session) string {
	return filepath.Join(s.Home, "projects", p.Folder(s.Cwd), s.ID+".jsonl")
}
