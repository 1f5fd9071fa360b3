package agent_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/agent"
)

func TestEveryAgentsEditsReadAsDiffs(t *testing.T) {
	const patch = "*** Begin Patch\n*** Update File: a.go\n@@ func f()\n keep\n-old\n+new\n*** End Patch\n"
	const patched = "a.go: @func f()| keep|-old|+new"
	for _, c := range []struct{ tool, input, want, script string }{
		{"Edit", `{"file_path":"a.go","old_string":"keep\r\nold","new_string":"keep\r\nnew"}`, "a.go:  keep|-old|+new", ""},
		{"Edit", `{"file_path":"a.go","old_string":"-- old\n","new_string":""}`, "a.go: --- old", ""},
		{"MultiEdit", `{"file_path":"a.go","edits":[{"old_string":"1","new_string":"2"},{"old_string":"3","new_string":"4"}]}`, "a.go: -1|+2|@|-3|+4", ""},
		{"Write", `{"content":"one\n\ntwo\n","file_path":"a.go"}`, "a.go: 1+one|2+|3+two", ""},
		{"NotebookEdit", `{"notebook_path":"a.ipynb","new_source":"new"}`, "a.ipynb: +new", ""},
		{"replace", `{"file_path":"a.go","instruction":"why","old_string":"old","new_string":"new"}`, "a.go: -old|+new", ""},
		{"edit", `{"path":"a.go","edits":[{"oldText":"old","newText":"new"}]}`, "a.go: -old|+new", ""},
		{"edit", `{"filePath":"a.go","oldString":"old","newString":"new"}`, "a.go: -old|+new", ""},
		{"edit", `{"path":"a.go","old_str":"old","new_str":"new"}`, "a.go: -old|+new", ""},
		{"create", `{"path":"a.go","file_text":"new"}`, "a.go: 1+new", ""},
		{"apply_patch", patch, patched, ""},
		{"apply_patch", fmt.Sprintf(`{"patchText":%q}`, patch), patched, ""},
		{"shell", fmt.Sprintf(`{"command":["apply_patch",%q]}`, patch), patched, "apply_patch …\n"},
		{"exec", fmt.Sprintf("await tools.apply_patch(%q); test()", patch), patched, `await tools.apply_patch("…\n"); test()`},
		{"exec", "tools.apply_patch(`*** Begin Patch\n*** Add File: a.md\n+\\`x\\` \\\\n\n*** End Patch`)", "a.md: 1+`x` \\n", "tools.apply_patch(`…`)"},
		{"exec", `tools.apply_patch('*** Begin Patch\n*** Add File: a\n+it\'s \u00e9\ud83d\ude00\u0\n*** End Patch')`, "a: 1+it's é😀u0", "tools.apply_patch('…')"},
		{"apply_patch", "*** Begin Patch\n*** Add File: a\n+*** End Patch\n*** Delete File: b\n*** Update File: c\n*** Move to: d\n*** End Patch", "a: 1+*** End Patch; b deleted: ; c d: ", ""},
		// These change nothing.
		{"Read", `{"file_path":"a.go"}`, "", ""},
		{"str_replace_editor", `{"command":"view","path":"a.go"}`, "", ""},
		{"Agent", fmt.Sprintf(`{"prompt":%q}`, "apply_patch takes "+patch), "", ""},
		{"apply_patch", "*** Begin Patch\n*** Add File: a\n+cut off", "", ""},
	} {
		var record agent.Record
		record.Call(c.tool, "id", c.input)
		edits, script := record.Messages[0].Edits()
		var files, paths []string
		for _, edit := range edits {
			var lines []string
			for _, line := range edit.Lines {
				lines = append(lines, strings.TrimPrefix(fmt.Sprint(line.Number), "0")+line.Kind+line.Text)
			}
			names := strings.TrimSpace(edit.Path + " " + edit.MovedTo)
			paths = append(paths, strings.Fields(names)...)
			if edit.Deleted {
				names += " deleted"
			}
			files = append(files, names+": "+strings.Join(lines, "|"))
		}
		if got := strings.Join(files, "; "); got != c.want || script != c.script {
			t.Errorf("%s %s reads as %q in %q", c.tool, c.input, got, script)
		}
		if got := record.Messages[0].EditedPaths(); !slices.Equal(got, paths) {
			t.Errorf("%s %s changes %q, want %q", c.tool, c.input, got, paths)
		}
	}
}
