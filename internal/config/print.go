package config

import (
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/hailmux/hailmux/internal/agent"
)

// Defaults returns a config file that has every option, with its help and its
// default. Tables that need a name of the user's are commented out.
func Defaults(agents agent.Registry) string {
	var out strings.Builder
	printOptions(&out, "", Default(agents).options(""))
	return out.String()
}

func printOptions(out *strings.Builder, section string, options []option) {
	comment := ""
	if strings.Contains(section, "NAME") {
		comment = "# "
	}
	for _, o := range options {
		if o.options == nil {
			fmt.Fprintf(out, "%s# %s\n%[1]s%[3]s", comment, o.help, assignment(o.name, o.current))
			continue
		}
		name, inner, heading := section+o.name, o.options(), "[%s]\n"
		if inner[0].name == "NAME" {
			name, inner, heading = name+".NAME", inner[0].options(), "# [%s]\n"
		}
		fmt.Fprintf(out, "\n# %s\n"+heading, o.help, name)
		printOptions(out, name+".", inner)
	}
}

// assignment writes one line of TOML.
func assignment(key string, v any) string {
	var line strings.Builder
	_ = toml.NewEncoder(&line).SetTablesInline(true).Encode(map[string]any{key: v}) // every value is text, a number or a list
	return line.String()
}
