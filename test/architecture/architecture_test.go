// Package architecture holds the code to the shape that docs/architecture.md describes.
package architecture

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/hailmux/hailmux/internal/agent/builtin"
)

const module = "github.com/hailmux/hailmux/"

// layers gives each top-level folder its height. A package may import its own
// folder and lower ones. The compiler keeps each folder's internal/ private.
var layers = map[string]int{
	"engine": 0, "themes": 0,
	"internal":  1,
	"hookstore": 2, "vault": 2,
	"panes": 3,
	"ui":    4,
	"cmd":   5, "bench": 5,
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
		"engine/internal/vt": "internal/text/plain", "vault": "panes", "panes/client": "panes", "ui/internal/app": "cmd/hailmux",
		"internal/api": "hookstore", "hookstore": "vault", "cmd/hailmux": "internal/testkit", "fresh": "engine",
		"panes": "internal/agent/builtin", "internal/config": "internal/agent/codex", "internal/agent": "internal/sim/dialect",
	} {
		if allowed(from, target) {
			t.Errorf("%s may import %s", from, target)
		}
	}
}

func TestOnlyTheirOwnFoldersNameAgents(t *testing.T) {
	eachSource(t, func(name string, source []byte) {
		// One agent may list a model that is named after another agent.
		if dir := path.Dir(name); isAgent(dir) || within(dir, "internal/agent/builtin", "internal/sim", "internal/testkit", "bench") {
			return
		}
		for _, agent := range builtin.Agents().Names() {
			for i, line := range strings.Split(strings.ToLower(string(source)), "\n") {
				// This one status of `hailmux run` is the same for every agent.
				line = strings.ReplaceAll(line, `"claude_error"`, "")
				if names(line, agent) {
					t.Errorf("%s:%d names %s; ask its agent.Agent instead", name, i+1, agent)
				}
			}
		}
	})
}

// names looks for a very short name only as a word, since it is part of many others.
func names(line, agent string) bool {
	if len(agent) > 3 {
		return strings.Contains(line, agent)
	}
	return slices.Contains(strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsLetter(r) }), agent)
}

// Every hook starts the whole binary, and the server and the keeper each map it.
func TestTheBinaryLinksNoWebStack(t *testing.T) {
	linked, err := exec.CommandContext(t.Context(), "go", "list", "-deps", module+"cmd/hailmux").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, heavy := range []string{"net/http", "crypto/tls"} {
		if slices.Contains(strings.Fields(string(linked)), heavy) {
			t.Errorf("hailmux links %s", heavy)
		}
	}
}

func allowed(from, target string) bool {
	if within(target, "internal/testkit") {
		return within(from, "internal/testkit", "bench")
	}
	// Every other package is given its agents, so that they need not be built in.
	if target == "internal/agent/builtin" {
		return from == "cmd/hailmux" || path.Base(from) == "viewtest" || within(from, "internal/testkit", "bench")
	}
	if isAgent(target) {
		return from == "internal/agent/builtin"
	}
	if within(from, "internal/agent") && within(target, "internal/sim") {
		return false
	}
	// Other people's programs link the client, so it brings only the protocol along.
	if from == "panes/client" {
		return within(target, "internal/api", "internal/rpc")
	}
	fromTop, _, _ := strings.Cut(from, "/")
	targetTop, _, _ := strings.Cut(target, "/")
	return fromTop == targetTop || layers[targetTop] < layers[fromTop]
}

// isAgent reports whether dir defines a built-in agent.
func isAgent(dir string) bool {
	return path.Dir(dir) == "internal/agent" && builtin.Agents().Named(path.Base(dir)) != nil
}

// within reports whether dir is one of the folders, or lies below one.
func within(dir string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		return strings.HasPrefix(dir+"/", folder+"/")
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
