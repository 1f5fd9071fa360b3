package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/text/tomlfile"
)

// Load reads the file at path. A file that does not exist gives the defaults.
func Load(path string, agents agent.Registry) (*Config, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	return parse(path, agents, data)
}

// readFile takes a missing file for an empty one.
func readFile(path string) ([]byte, error) {
	data, err := tomlfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

func parse(path string, agents agent.Registry, data []byte) (*Config, error) {
	agents, _ = Agents(path, agents) // No agent's file can make a mistake of the config.
	c := Default(agents)
	c.Keys.Prefix = nil // until the preset is known
	if err := decode(path, data, c.options(ThemeDir(path))); err != nil {
		return nil, err
	}
	if err := cmp.Or(c.settleOnLimit(), c.settleKeys()); err != nil {
		return nil, tomlfile.Locate(path, data, err)
	}
	return c, nil
}

// decode sets options from the text of the file at path.
func decode(path string, data []byte, options []option) error {
	raw, err := tomlfile.Parse(path, data)
	if err != nil {
		return err
	}
	err = table(options).set(raw)
	mistake, isInOption := errors.AsType[tomlfile.KeyError](err)
	if !isInOption {
		return err
	}
	mistake.Err = explain(mistake, options)
	return tomlfile.Locate(path, data, mistake)
}

// explain says where an option belongs if it seems to stand under the wrong
// heading. A line that is added at the end of a file falls under the last one.
func explain(mistake tomlfile.KeyError, options []option) error {
	const moveToTop = "move this line above the first [heading]"
	name := mistake.Key[len(mistake.Key)-1]
	headings := headingsOf(name, "", options)
	belongsAtTop := slices.Contains(headings, "") && len(mistake.Key) > 1
	_, isUnknown := errors.AsType[tomlfile.UnknownOptionError](mistake.Err)
	switch {
	case isUnknown && belongsAtTop:
		return errors.New("is no option here; " + moveToTop)
	case isUnknown && len(headings) > 0:
		return fmt.Errorf("is no option here; move this line under [%s]", strings.Join(headings, "] or ["))
	case belongsAtTop: // Some actions under [keys] have the name of an option.
		return fmt.Errorf("%w. To set the option %s, %s", mistake.Err, name, moveToTop)
	default:
		return mistake.Err
	}
}

// headingsOf lists the tables that have an option of that name, from the one called heading down.
func headingsOf(name, heading string, options []option) []string {
	var own, below []string
	for _, o := range options {
		if o.options != nil {
			inner := strings.TrimPrefix(heading+"."+o.name, ".")
			below = append(below, o.bracket(inner, headingsOf(name, inner, o.options()))...)
		} else if tomlfile.Fold(o.name) == tomlfile.Fold(name) {
			own = []string{heading}
		}
	}
	return append(own, below...)
}

// bracket gives the heading of a list of tables its second pair of brackets, if it is among the headings.
func (o option) bracket(own string, headings []string) []string {
	if i := slices.Index(headings, own); i >= 0 && o.isList {
		headings[i] = "[" + own + "]"
	}
	return headings
}
