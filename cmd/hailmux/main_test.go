package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/testkit"
)

func TestMain(m *testing.M) { testkit.MainSimulated(m) }

func TestScripts(t *testing.T) {
	testkit.Scripts(t, "testdata", testkit.New)
}

func TestEveryCommandAndItsJSONIsInAScript(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	var scripts []byte
	for _, path := range paths {
		script, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		scripts = append(scripts, script...)
	}
	var check func(cmd *cobra.Command)
	check = func(cmd *cobra.Command) {
		pattern := `(?m)^(hailmux|exits \d+)` + strings.TrimPrefix(cmd.CommandPath(), "hailmux") + `\b`
		if cmd.Flags().Lookup("json") != nil {
			pattern += `.* --json`
		}
		if !cmd.Hidden && !regexp.MustCompile(pattern).Match(scripts) {
			t.Errorf("no script has a line like %s", pattern)
		}
		for _, child := range cmd.Commands() {
			check(child)
		}
	}
	check(rootCommand())
}
