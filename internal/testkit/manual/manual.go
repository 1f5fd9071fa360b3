// Package manual keeps the generated parts of the manual current. Such a part
// of a page under docs/ stands between two comments:
//
//	<!-- generated: NAME -->
//	<!-- end generated -->
//
// The package that declares a command, a key, an option or a call has a test
// named TestManual..., which passes the text to [Check]. `task docs` runs those
// tests with -update.
package manual

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the generated parts of the manual")

const endMark = "<!-- end generated -->"

// Check fails the test unless the named part of a page is the given text.
// With -update, it writes the text there.
func Check(t *testing.T, page, name, text string) {
	t.Helper()
	startMark := "<!-- generated: " + name + " -->"
	before, rest, _ := strings.Cut(Read(t, page), startMark)
	got, after, found := strings.Cut(rest, endMark)
	if !found {
		t.Errorf("docs/%s needs the lines %s and %s", page, startMark, endMark)
		return
	}
	want := "\n\n" + strings.TrimSpace(text) + "\n\n"
	if got == want {
		return
	}
	if !*update {
		t.Errorf("the part %q of docs/%s differs from the code; run `task docs`", name, page)
		return
	}
	if err := os.WriteFile(path(t, page), []byte(before+startMark+want+endMark+after), 0o644); err != nil {
		t.Fatal(err)
	}
}

// Read returns the text of a page.
func Read(t *testing.T, page string) string {
	t.Helper()
	text, err := os.ReadFile(path(t, page))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// path looks for the manual in the folders above the test's own.
func path(t *testing.T, page string) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return filepath.Join(dir, "docs", page)
}

// Table writes rows in Markdown. The first row has the headings.
func Table(rows [][]string) string {
	var table strings.Builder
	for i, row := range rows {
		for _, cell := range row {
			table.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
		}
		table.WriteString("|\n")
		if i == 0 {
			table.WriteString(strings.Repeat("| --- ", len(row)) + "|\n")
		}
	}
	return table.String()
}

// Code writes each word as code, with a separator between them.
func Code(words []string, separator string) string {
	if len(words) == 0 {
		return ""
	}
	return "`" + strings.Join(words, "`"+separator+"`") + "`"
}
