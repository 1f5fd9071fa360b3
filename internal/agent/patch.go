package agent

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/api"
)

// This file reads the patches of the tool apply_patch, which several agents
// have. One may be the tool's whole input, or stand in a command or a script.

const (
	patchBegin = "*** Begin Patch"
	patchEnd   = "*** End Patch"
)

// patchEdits is [Message.Edits] for a call that may hold patches.
func (m *Message) patchEdits() (edits []api.Edit, script string) {
	isPatchTool := m.Tool == "apply_patch" || m.Tool == "patch"
	callsIt := runsCode(m.Tool) && strings.Contains(m.Text, "apply_patch")
	if !isPatchTool && !callsIt {
		return nil, ""
	}
	var outside strings.Builder
	rest := m.Text
	for {
		before, inside, _ := strings.Cut(rest, patchBegin)
		patch, after, isWhole := cutAtPatchEnd(inside)
		if !isWhole {
			break
		}
		if strings.HasPrefix(patch, `\n`) || strings.HasSuffix(before, "`") {
			patch = unescapeScript(patch)
		}
		edits = append(edits, readPatch(patch)...)
		outside.WriteString(before + "…")
		rest = after
	}
	if isPatchTool || len(edits) == 0 {
		return edits, ""
	}
	return edits, outside.String() + rest
}

// runsCode reports whether a tool is a shell, or runs a script, of an agent that has apply_patch.
func runsCode(tool string) bool {
	return slices.Contains([]string{"exec", "exec_command", "shell", "shell_command", "local_shell"}, tool)
}

// cutAtPatchEnd passes over a patch's last line where that is part of a changed line.
func cutAtPatchEnd(text string) (patch, after string, found bool) {
	lineBreak := "\n"
	if strings.HasPrefix(text, `\n`) {
		lineBreak = `\n`
	}
	return strings.Cut(text, lineBreak+patchEnd)
}

// unescapeScript returns the value of a part of a string in JavaScript.
func unescapeScript(text string) string {
	var value strings.Builder
	for {
		plain, escaped, _ := strings.Cut(text, `\`)
		value.WriteString(plain)
		if escaped == "" {
			return value.String()
		}
		length := escapeLength(escaped)
		if length == 0 { // It stands for itself, as a quote does.
			value.WriteByte(escaped[0])
			length = 1
		} else {
			value.WriteString(gjson.Parse(`"\` + escaped[:length] + `"`).Str)
		}
		text = escaped[length:]
	}
}

// escapeLength is how many bytes after a backslash make an escape that JSON has too, or 0.
func escapeLength(text string) int {
	const one, pair = len("u0000"), len(`ud800\udc00`)
	switch {
	case strings.IndexByte("nrtbf", text[0]) >= 0:
		return 1
	case text[0] != 'u' || len(text) < one:
		return 0
	case len(text) >= pair && strings.EqualFold(text[:2], "ud") && text[one:one+2] == `\u`:
		return pair
	}
	return one
}

// readPatch reads what stands between a patch's first line and its last.
func readPatch(patch string) (edits []api.Edit) {
	isNew := false
	for line := range strings.Lines(patch) {
		line = trimLineEnd(line)
		verb, path, _ := strings.Cut(line, ": ")
		path = strings.TrimSpace(path)
		if verb == "*** Add File" || verb == "*** Update File" || verb == "*** Delete File" {
			edits = append(edits, api.Edit{Path: path, Deleted: verb == "*** Delete File", Lines: []api.PatchLine{}})
			isNew = verb == "*** Add File"
			continue
		}
		if len(edits) == 0 {
			continue
		}
		edit := &edits[len(edits)-1]
		switch {
		case verb == "*** Move to":
			edit.MovedTo = path
		case strings.HasPrefix(line, "@@"):
			edit.Lines = appendHeading(edit.Lines, strings.TrimSpace(line[len("@@"):]))
		case line == "": // Models leave out the space of an empty line that stays.
			edit.Lines = append(edit.Lines, api.PatchLine{Kind: " "})
		case isNew && line[0] == '+':
			edit.Lines = append(edit.Lines, api.PatchLine{Kind: "+", Number: len(edit.Lines) + 1, Text: line[1:]})
		case HasAnyPrefix(line, "+", "-", " "):
			edit.Lines = append(edit.Lines, api.PatchLine{Kind: line[:1], Text: line[1:]})
		}
	}
	return edits
}
