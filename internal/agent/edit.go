package agent

import (
	"cmp"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/jsonl"
	"github.com/hailmux/hailmux/internal/text/jsonshape"
)

// The agents' tools for editing differ in little but the names of their
// arguments, so one reader serves them all. patch.go has the other kind of edit.

// isEditTool reports whether a tool replaces text in one file, or writes all of it.
func isEditTool(name string) bool {
	switch name {
	case "Edit", "MultiEdit", "Write", "NotebookEdit", "edit", "multiedit", "write", "write_file", "replace", "create", "str_replace_editor":
		return true
	}
	return false
}

// EditedPaths returns the files that a tool call asks to change. It costs far less than [Message.Edits].
func (m *Message) EditedPaths() (paths []string) {
	if m.Kind != api.MessageToolCall {
		return nil
	}
	if isEditTool(m.Tool) {
		if input, ok := readEditInput(m.Input); ok {
			return []string{input.path}
		}
		return nil
	}
	edits, _ := m.patchEdits()
	for _, edit := range edits {
		paths = append(paths, edit.Path)
		if edit.MovedTo != "" {
			paths = append(paths, edit.MovedTo)
		}
	}
	return paths
}

// Edits returns the changes that a tool call asks for. If they are in a script
// or a command that does more, script is that without them.
func (m *Message) Edits() (edits []api.Edit, script string) {
	if m.Kind != api.MessageToolCall {
		return nil, ""
	}
	if !isEditTool(m.Tool) {
		return m.patchEdits()
	}
	input, ok := readEditInput(m.Input)
	if !ok {
		return nil, ""
	}
	edit := api.Edit{Path: input.path, Lines: []api.PatchLine{}}
	if input.content.Exists() {
		for line := range strings.Lines(input.content.Str) {
			edit.Lines = append(edit.Lines, api.PatchLine{Kind: "+", Number: len(edit.Lines) + 1, Text: trimLineEnd(line)})
		}
	}
	if input.after.Exists() {
		edit.Lines = appendDiff(edit.Lines, input.before.Str, input.after.Str)
	}
	jsonl.Items(input.several, func(item gjson.Result) {
		one := editArguments(item)
		edit.Lines = appendDiff(edit.Lines, one.before.Str, one.after.Str)
	})
	return []api.Edit{edit}, ""
}

// editInput is the arguments of an edit: the file's whole content, a replacement, or several.
type editInput struct {
	path                            string
	content, before, after, several gjson.Result
}

func readEditInput(text string) (editInput, bool) {
	if !isSafeObject(text) {
		return editInput{}, false
	}
	input := editArguments(gjson.Parse(text))
	return input, input.path != "" && (input.content.Exists() || input.after.Exists() || input.several.IsArray())
}

func editArguments(object gjson.Result) (input editInput) {
	jsonl.Fields(object, func(key string, value gjson.Result) {
		switch key {
		case "file_path", "filePath", "path", "notebook_path":
			input.path = cmp.Or(input.path, value.Str)
		case "content", "file_text":
			input.content = value
		case "old_string", "oldString", "old_str", "oldText":
			input.before = value
		case "new_string", "newString", "new_str", "newText", "new_source":
			input.after = value
		case "edits":
			input.several = value
		}
	})
	return input
}

// isSafeObject checks a tool's input, which may have been a string within its
// line, whose check then passed over it.
func isSafeObject(input string) bool {
	return strings.HasPrefix(input, "{") && (len(input) <= jsonshape.MaxValues || jsonshape.Check([]byte(input)) == nil)
}

// appendDiff appends the hunks that make one text of another. A call does not
// say where in its file the text stands, so the lines have no numbers.
func appendDiff(lines []api.PatchLine, before, after string) []api.PatchLine {
	inHunk := false
	for line := range strings.Lines(string(diff.Diff("", wholeLines(before), "", wholeLines(after)))) {
		switch {
		case line[0] == '@':
			inHunk = true
			lines = appendHeading(lines, "")
		case inHunk:
			lines = append(lines, api.PatchLine{Kind: line[:1], Text: trimLineEnd(line[1:])})
		}
	}
	return lines
}

// appendHeading begins a hunk. The first needs no heading, unless that says something.
func appendHeading(lines []api.PatchLine, text string) []api.PatchLine {
	if len(lines) == 0 && text == "" {
		return lines
	}
	return append(lines, api.PatchLine{Kind: "@", Text: text})
}

func wholeLines(text string) []byte {
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return []byte(text)
}

func trimLineEnd(line string) string { return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r") }
