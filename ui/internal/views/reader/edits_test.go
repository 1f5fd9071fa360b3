package reader

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views/viewtest"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

func longEdit() api.Message {
	edit := api.Edit{Path: strings.Repeat("/deep", 30) + "/retry.go", Lines: []api.PatchLine{{Kind: "-", Text: "tries := 3 \x1b[2J"}}}
	for i := range foldedRows + 2 {
		edit.Lines = append(edit.Lines, api.PatchLine{Kind: "+", Text: fmt.Sprintf("line%d := true", i)})
	}
	return api.Message{Kind: api.MessageToolCall, Tool: "exec", Text: "line13", Edits: []api.Edit{edit}, Script: "runTests()"}
}

func TestAnEditShowsItsStartAndOpensToTheRest(t *testing.T) {
	messages := []api.Message{longEdit()}
	r, _ := open(t, &messages, "", "")
	for _, want := range []string{"/deep/retry.go", "- tries := 3 ␛[2J", "+ line10 := true", "(+3 lines)"} {
		r.Shows(want)
	}
	r.Press("enter")
	r.Shows("+ line13 := true")
	r.Shows("runTests()")
}

func TestAnEditNamesItsFileFromTheSessionsFolder(t *testing.T) {
	e := entry{folder: "/work/api"}
	for path, want := range map[string]string{"/work/api/src/a.go": "src/a.go", "/work/api2/a.go": "/work/api2/a.go", "a.go": "a.go"} {
		if got := e.shortPath(path); got != want {
			t.Errorf("%s is named %s, want %s", path, got, want)
		}
	}
}

func TestAnEditFitsAnyWidth(t *testing.T) {
	styles := viewtest.New(t).Context.Styles
	for width := 4; width < 30; width++ {
		for _, e := range []entry{{Message: longEdit()}, {Message: longEdit(), open: true}} {
			for _, line := range e.draw(styles, width) {
				if widget.Width(line) > width {
					t.Fatalf("at %d columns it draws %q", width, line)
				}
			}
		}
	}
}
