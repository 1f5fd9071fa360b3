package config

import (
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/testkit/manual"
)

func TestManualListsEveryOption(t *testing.T) {
	checkOptions(t, nil, Default(agents).options(""))
}

// checkOptions checks the table for one heading of the file, and those for the headings below it.
func checkOptions(t *testing.T, heading []string, options []option) {
	rows := [][]string{{"option", "default", "meaning"}}
	for _, o := range options {
		switch {
		case slices.Equal(heading, []string{"keys"}) && actions.Keymap(actions.All()).Action(actions.ID(o.name)).ID != "":
			// The actions have a table of their own.
		case o.options == nil:
			rows = append(rows, []string{"`" + o.name + "`", defaultCell(o), o.help})
		case o.name == "direct":
			rows = append(rows, []string{"`direct.ACTION`", "", o.help})
		case o.name == "roots":
			rows = append(rows, []string{"`roots.AGENT`", "", o.help})
		default:
			checkOptions(t, append(slices.Clone(heading), o.name), o.options())
		}
	}
	if len(rows) == 1 {
		return
	}
	name := "options"
	if heading != nil {
		name += " of [" + strings.Join(heading, ".") + "]"
	}
	manual.Check(t, "config.md", name, manual.Table(rows))
}

// defaultCell is empty for an empty default.
func defaultCell(o option) string {
	_, written, _ := strings.Cut(strings.TrimSpace(assignment(o.name, o.current)), " = ")
	if slices.Contains([]string{"''", "[]", "{}"}, written) {
		return ""
	}
	return "`" + written + "`"
}

func TestTheConfigsInTheManualLoad(t *testing.T) {
	for _, page := range []string{"config.md", "keys.md", "hosts.md"} {
		for _, block := range strings.Split(manual.Read(t, page), "```toml\n")[1:] {
			example, _, _ := strings.Cut(block, "```")
			if strings.HasPrefix(example, "[dark]") { // It is a theme.
				continue
			}
			_, err := Load(save(t, example), agents)
			must(t, err)
		}
	}
}
