package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"github.com/hailmux/hailmux/internal/text/tomledit"
	"github.com/hailmux/hailmux/internal/text/tomlfile"
)

const (
	// MaxProjectPanes is the most panes in one file.
	MaxProjectPanes = 64
	maxName         = 200 // characters
)

// Tab is one of a project's [[tabs]].
type Tab struct {
	Name  string // may be empty
	Panes []Pane
}

// Pane is one of a tab's [[tabs.panes]].
type Pane struct {
	Name string // may be empty
	// Key tells it from the file's other panes. It is the name, if there is one.
	Key string
	Program
	Place

	path []string // in the file; nil for a pane that is not from one
}

// Program is what runs in a pane, which is all of it that needs trust.
type Program struct {
	Profile
	ProfileName string `toml:"profile,omitempty"` // of one in the user's config
	SafeTools   bool   `toml:"safe_tools,omitempty"`
	Cwd         string `toml:"cwd,omitempty"`      // from the file's folder
	Worktree    string `toml:"worktree,omitempty"` // a branch
}

// Place is where a pane goes in its tab. With none, the tab tiles itself.
type Place struct {
	Split  string
	Beside string // the key of an earlier pane in the tab; empty for the one before
	Size   int
}

// Text returns the options as lines of TOML.
func (p Program) Text() string { return encode(p) }

func encode(options any) string {
	var text strings.Builder
	_ = toml.NewEncoder(&text).SetTablesInline(true).Encode(options) // Text, flags, lists and tables cannot fail.
	return text.String()
}

// IsCommand reports whether its command runs as it is, and not in place of an agent's binary.
func (p Program) IsCommand() bool { return p.Agent == "" && len(p.Command) > 0 }

// OwnProfile returns the options that only a profile can give to a pane, and whether there are any.
func (p Program) OwnProfile() (Profile, bool) {
	own := p.Profile
	own.Agent = ""
	own.Model = ""
	own.Effort = ""
	own.Args = nil
	own.FailOn = ""
	own.OKOn = ""
	if p.IsCommand() {
		own.Command = nil
	}
	return own, encode(own) != ""
}

func (t *Tab) options() value {
	return table([]option{
		{"name", label(&t.Name), "The tab's name."},
		{"panes", tables(&t.Panes, "tabs.panes", (*Pane).options), "Its panes."},
	}).check(func() error { return require(len(t.Panes) > 0, "needs a pane; add [[tabs.panes]] below it") })
}

func (p *Pane) options() value {
	options := []option{
		{"name", label(&p.Name), "The pane's name."},
		// Which agents and profiles there are differs between machines, and must not keep a check from running.
		{"agent", text(&p.Agent), "The agent."},
		{"profile", text(&p.ProfileName), "A profile from the config."},
		{"command", commandWords(&p.Command), "The command, or with an agent what runs in place of its binary."},
		{"safe_tools", flag(&p.SafeTools), "Keep the agent's permission checks on."},
		{"cwd", text(&p.Cwd), "Its folder."},
		{"worktree", text(&p.Worktree), "The branch of a worktree to run in."},
		{"split", choice(&p.Split, "split", "right", "down"), "The side of another pane that it takes."},
		{"beside", text(&p.Beside), "That pane."},
		{"size", percentage(&p.Size), "Its share of that pane."},
	}
	for _, o := range new(Config).profile(&p.Profile).options() {
		if !slices.ContainsFunc(options, func(own option) bool { return own.name == o.name }) {
			options = append(options, o)
		}
	}
	return table(options).check(p.check)
}

// check finds options that do not go together.
func (p *Pane) check() error {
	own, _ := p.OwnProfile()
	own.Command = p.Command
	isPlain := p.Agent == "" && p.ProfileName == ""
	forAgent := Program{SafeTools: p.SafeTools, Profile: Profile{
		Model: p.Model, Effort: p.Effort, Instructions: p.Instructions, MCP: p.MCP, MCPOnly: p.MCPOnly,
		BypassPermissions: p.BypassPermissions, OnLimit: p.OnLimit,
	}}
	switch text := p.Text(); {
	case len(text) > maxCommand:
		return fmt.Errorf("may take at most %d KiB, so that it can be read before it is trusted", maxCommand>>10)
	case hasNUL(p.Program):
		return errors.New(`has a NUL, which no program can be given; remove the \u0000`)
	case p.ProfileName != "" && encode(own) != "":
		return tomlfile.WithinKey(firstKey(own), errors.New("cannot go with a profile; set it in that profile, or name an agent instead"))
	case isPlain && encode(forAgent) != "":
		return tomlfile.WithinKey(firstKey(forAgent), errors.New("is for an agent; name one with agent"))
	case isPlain && len(p.Args) > 0 && len(p.Command) == 0:
		return tomlfile.WithinKey("args", errors.New("needs an agent or a command"))
	case p.Agent != "" && p.Profile.IsCommand():
		return tomlfile.WithinKey(firstKey(Profile{FailOn: p.FailOn, OKOn: p.OKOn}), errors.New("is for a shell or a command; an agent tells its own state"))
	}
	return nil
}

// firstKey names the first of the options that are set.
func firstKey(options any) string {
	key, _, _ := strings.Cut(encode(options), " ")
	return key
}

func hasNUL(p Program) bool {
	texts := slices.Concat(p.Command, p.Args, slices.Collect(maps.Values(p.Env)), []string{p.Cwd, p.Worktree, p.Model, p.Effort, p.Instructions})
	return strings.Contains(strings.Join(texts, ""), "\x00")
}

// settleTabs gives each pane its key, and checks what depends on other panes.
func settleTabs(tabs []Tab) error {
	var panes []*Pane
	for t := range tabs {
		for i := range tabs[t].Panes {
			pane := &tabs[t].Panes[i]
			pane.path = []string{"tabs", tomledit.Item(t), "panes", tomledit.Item(i)}
			panes = append(panes, pane)
		}
	}
	if len(panes) > MaxProjectPanes {
		return panes[MaxProjectPanes].mistake("", fmt.Errorf("is one too many; a file holds at most %d panes", MaxProjectPanes))
	}
	if err := giveKeys(panes); err != nil {
		return err
	}
	for t, tab := range tabs {
		if tab.Name != "" && slices.ContainsFunc(tabs[:t], func(other Tab) bool { return other.Name == tab.Name }) {
			return tomlfile.KeyError{Key: []string{"tabs", tomledit.Item(t), "name"}, Err: fmt.Errorf("another tab is named %q too; rename one", tab.Name)}
		}
		for i, pane := range tab.Panes {
			if pane.Beside != "" && !slices.ContainsFunc(tab.Panes[:i], func(other Pane) bool { return other.Key == pane.Beside }) {
				return pane.mistake("beside", fmt.Errorf("no pane above it in this tab is named %q", pane.Beside))
			}
		}
	}
	return nil
}

func giveKeys(panes []*Pane) error {
	taken := map[string]bool{}
	for _, pane := range panes {
		if pane.Name != "" && taken[pane.Name] {
			return pane.mistake("name", fmt.Errorf("another pane is named %q too; rename one", pane.Name))
		}
		taken[pane.Name] = true
	}
	for _, pane := range panes {
		pane.Key = pane.Name
		if pane.Name == "" {
			pane.Key = Unused(pane.Title(), taken)
		}
	}
	return nil
}

// Title stands in for the name of a pane that has none.
func (p Program) Title() string {
	if p.IsCommand() {
		return filepath.Base(p.Command[0])
	}
	return cmp.Or(p.ProfileName, p.Agent, "shell")
}

// Unused takes the first name of base, base-2 and so on that is not taken.
func Unused(base string, taken map[string]bool) string {
	name := base
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	taken[name] = true
	return name
}

// mistake is about one of the pane's options, or with "" about all of it.
func (p Pane) mistake(option string, err error) error {
	if option == "" {
		return tomlfile.KeyError{Key: p.path, Err: err}
	}
	return tomlfile.KeyError{Key: append(slices.Clone(p.path), option), Err: err}
}

// tables is a list of tables, each under its own [[heading]].
func tables[T any](field *[]T, heading string, each func(*T) value) value {
	set := func(raw any) error {
		items, isList := raw.([]any)
		if !isList {
			return fmt.Errorf("each of these begins with the line [[%s]], in double brackets", heading)
		}
		*field = make([]T, len(items))
		for i, item := range items {
			if err := each(&(*field)[i]).set(item); err != nil {
				return tomlfile.WithinKey(tomledit.Item(i), err)
			}
		}
		return nil
	}
	return value{set: set, options: each(new(T)).options, isList: true}
}

// label is the name of a tab or a pane.
func label(field *string) value {
	return scalar(field, "", func(s string) (string, error) {
		if utf8.RuneCountInString(s) > maxName || strings.ContainsFunc(s, unicode.IsControl) {
			return "", fmt.Errorf("should be one line of at most %d characters", maxName)
		}
		return strings.Join(strings.Fields(s), " "), nil
	})
}

func percentage(field *int) value {
	return scalar(field, 0, func(s string) (n int, err error) {
		err = number(&n, 1, 99).set(strings.TrimSuffix(s, "%"))
		return n, err
	})
}

// commandWords is words, but refuses a line that was meant for a shell.
func commandWords(field *[]string) value {
	v := words(field)
	return value{current: v.current, set: func(raw any) error {
		if line, isText := raw.(string); isText && strings.ContainsAny(line, "|&;<>$`*\n") {
			return errors.New(`no shell reads this; for one that does, write ["sh", "-c", "YOUR LINE"]`)
		}
		return v.set(raw)
	}}
}
