package project

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/truepath"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestAFileIsReadAsPeopleSaveIt(t *testing.T) {
	dir := t.TempDir()
	for text, want := range map[string]string{
		"\ufeffcheck = 'make'\r\n":                         "make",
		"\n\nCheck = ' make '":                             "make",
		"check = '''\r\nmake lint\r\nmake test\r\n'''\r\n": "make lint\nmake test",
		"check = make test":                                `:1: text needs quotes; write check = "make test"`,
		"\ncheck = true":                                   ":2: check: should be one shell command in quotes",
		"check = ['make', 'test']":                         ":1: check: should be one shell command in quotes",
		"[check]\nauto = true":                             ":1: check: should be one shell command in quotes",
		`check = "a\u0000"`:                                "has a NUL",
		"check = '" + strings.Repeat("x", 9000) + "'":      "at most 8 KiB",
	} {
		write(t, File(dir), text)
		options, err := load(File(dir))
		if err == nil && options.Check != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gives %q and %v, want %q", text, options.Check, err, want)
		}
	}
}

func TestTrustIsForTheCommandThatWasSeenInThatProject(t *testing.T) {
	dirs := home.Under(t.TempDir())
	mine := truepath.Of(t.TempDir())
	other := truepath.Of(t.TempDir())
	write(t, File(mine), "check = 'make'")
	write(t, File(other), "check = 'make'")
	expect := func(project, code string) {
		t.Helper()
		if command, err := Check(dirs, project); api.CodeOf(err) != code || (command == "") != (err != nil) {
			t.Fatalf("got %q and %v, want the code %q", command, err, code)
		}
	}
	seen := api.TrustParams{ProjectRef: api.ProjectRef{Cwd: mine}, Commands: []api.ProjectCommand{{Name: "check", Run: "make"}}}
	if err := trust(dirs, seen); err != nil {
		t.Fatal(err)
	}
	expect(other, api.CodeUntrusted)
	write(t, File(mine), "# A comment changes no command.\ncheck = 'make'")
	expect(mine, "")

	write(t, File(mine), "check = 'make harm'")
	if err := trust(dirs, seen); api.CodeOf(err) != api.CodeRefused {
		t.Errorf("trust in a command that has changed gave %v", err)
	}
	expect(mine, api.CodeUntrusted)

	write(t, File(mine), "check = 'make'")
	write(t, trustFile(dirs).Path, "{")
	expect(mine, api.CodeUntrusted)
	write(t, trustFile(dirs).Path, `{"version":99}`)
	if err := trust(dirs, seen); err == nil {
		t.Error("a newer hailmux's record was replaced")
	}
}

func TestOutputKeepsItsEndsAsText(t *testing.T) {
	output := NewOutput(400)
	fmt.Fprint(output, "\x1b[31mfirst\x1b[0m\r\n10%\r100%\n\x1b]0;unended\nbell\a \xff\n")
	if got, want := output.Text(), "first\n100%\n\nbell␇ \ufffd"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for i := range 10000 {
		fmt.Fprintln(output, "line", i)
	}
	text := output.Text()
	hasEnds := strings.HasPrefix(text, "first\n") && strings.HasSuffix(text, "\nline 9998\nline 9999")
	if !hasEnds || !strings.Contains(text, "bytes are left out") || len(text) > 450 || cap(output.tail) > 2000 {
		t.Errorf("it holds %d bytes, and gives %q", cap(output.tail), text)
	}
}
