// Package architecture holds the code to the shape that docs/architecture.md describes.
package architecture

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/agents"
)

const module = "github.com/hailmux/hailmux/"

// helpers are small and know nothing of the packages above them.
const helpers = "internal/wire internal/home internal/plain internal/atomicfile internal/proc internal/jsonl internal/notice internal/version"

// shared may be used by every top-level package but engine and themes.
const shared = helpers + " internal/agent internal/agents internal/config internal/git"

// mayImport says what each folder, with those below it, may import beyond
// itself. The longest match counts. "X/..." is X and the folders below it.
var mayImport = map[string]string{
	"cmd":       "...",
	"bench":     "...",
	"engine":    "",
	"themes":    "",
	"hookstore": shared,
	"vault":     shared,
	"panes": shared + " engine hookstore" +
		" internal/hookrelay internal/hosts internal/keeper internal/launch internal/layout internal/observe",
	"panes/client": "internal/wire internal/home",
	"ui": shared + " panes vault hookstore engine themes" +
		" internal/actions internal/attach internal/history internal/layout internal/notify",

	"internal":           helpers,
	"internal/agent":     helpers + " internal/sim/dialect internal/sim/script",
	"internal/agents":    "internal/agent/...",
	"internal/config":    shared + " internal/actions themes",
	"internal/notify":    shared,
	"internal/observe":   shared + " engine hookstore",
	"internal/history":   shared + " vault",
	"internal/hosts":     shared + " engine hookstore",
	"internal/hookrelay": shared,
	"internal/launch":    shared,
	"internal/run":       shared + " internal/attach internal/history internal/keeper internal/launch",
	"internal/hookfile":  shared + " internal/hookrelay",
	"internal/doctor":    shared + " vault internal/history internal/hookfile internal/hosts",
	"internal/sim":       shared,
	"internal/server":    "...",
	"internal/testkit":   "...",
}

// reserved says who alone may import a package, whatever mayImport allows.
var reserved = map[string]string{
	"internal/server":  "cmd/...",
	"internal/testkit": "internal/testkit/... test/... bench/...",
}

func TestImportsPointOneWay(t *testing.T) {
	eachSource(t, func(name string, source []byte) {
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		for _, spec := range file.Imports {
			if target, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module); ours && !allowed(path.Dir(name), target) {
				t.Errorf("%s must not import %s", name, target)
			}
		}
	})
}

func TestForbiddenImportsAreNoticed(t *testing.T) {
	for from, target := range map[string]string{
		"engine/internal/vt": "internal/plain", "vault": "panes", "panes/client": "panes", "ui/internal/app": "internal/server",
		"internal/wire": "engine", "bench/mux": "internal/server", "cmd/hailmux": "internal/testkit", "fresh": "engine",
	} {
		if allowed(from, target) {
			t.Errorf("%s may import %s", from, target)
		}
	}
}

func TestOnlyAdaptersNameAgents(t *testing.T) {
	eachSource(t, func(name string, source []byte) {
		// One adapter may list a model that is named after another agent.
		if dir := path.Dir(name); path.Dir(dir) == "internal/agent" || matches("internal/agents internal/testkit/... bench/...", dir) {
			return
		}
		for _, agent := range agents.Names() {
			for i, line := range strings.Split(strings.ToLower(string(source)), "\n") {
				if strings.Contains(line, agent) {
					t.Errorf("%s:%d names %s; ask its adapter instead", name, i+1, agent)
				}
			}
		}
	})
}

func allowed(from, target string) bool {
	if users, ok := reserved[target]; ok {
		return matches(users, from)
	}
	for owner := from; owner != "."; owner = path.Dir(owner) {
		if list, ok := mayImport[owner]; ok {
			return matches(list, target) || owner != "internal" && matches(owner+"/...", target)
		}
	}
	return false
}

func matches(patterns, dir string) bool {
	return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool {
		prefix, below := strings.CutSuffix(pattern, "...")
		return pattern == dir || below && strings.HasPrefix(dir+"/", prefix)
	})
}

// eachSource visits every Go file of the module that is not a test.
func eachSource(t *testing.T, visit func(name string, source []byte)) {
	root, seen := os.DirFS("../.."), 0
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "testdata", "test"}, entry.Name()):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		source, err := fs.ReadFile(root, name)
		visit(name, source)
		seen++
		return err
	})
	if err != nil || seen == 0 {
		t.Fatalf("read %d files: %v", seen, err)
	}
}
