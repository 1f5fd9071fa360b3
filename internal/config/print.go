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
	if strings.Contains(section, placeholder) {
		comment = "# "
	}
	for _, o := range options {
		if o.options == nil {
			out.WriteString(comment + "# " + o.help + "\n")
			if o.isComment {
				out.WriteString("# ")
			}
			out.WriteString(comment + assignment(o.name, o.current))
			continue
		}
		name := section + o.name
		inner := o.options()
		heading := "[" + name + "]"
		if inner[0].name == placeholder {
			name += "." + placeholder
			inner = inner[0].options()
			heading = "# [" + name + "]"
		}
		fmt.Fprintf(out, "\n# %s\n%s\n", o.help, heading)
		printOptions(out, name+".", inner)
	}
}

// assignment writes one line of TOML.
func assignment(key string, v any) string {
	var line strings.Builder
	_ = toml.NewEncoder(&line).SetTablesInline(true).Encode(map[string]any{key: v}) // Text, numbers and lists cannot fail.
	return line.String()
}
