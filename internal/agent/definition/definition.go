// Package definition makes an [agent.Agent] of a TOML file. docs/define.md
// describes the format.
//
//	definition.go  a file as an agent that is read when it is first needed
//	folder.go      the user's files, beside the built-in agents
//	format.go      the format's tables
//	decode.go      filling those from TOML; values.go has their types
//	check.go       mistakes that span several options; keys.go refuses keys that could approve
//	program.go     the command line and the keys
//	signals.go     the title and progress sequences
//	screen.go      the screen; box.go and dialog.go read its two parts
//	options.go     the options of a dialog
//	hooks.go       hook payloads
package definition

import (
	"cmp"
	"sync"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/text/tomlfile"
)

// BuiltIn returns the outline of an agent that ships with hailmux. Coded has its
// name, which is also its command, and what the text cannot say.
func BuiltIn(coded agent.Agent, text string) *agent.Agent {
	coded.Program.Commands = []string{coded.Name}
	return outline(coded, &agent.Definition{Text: text})
}

// outline returns an agent that stands for the one which a definition makes of it.
func outline(coded agent.Agent, d *agent.Definition) *agent.Agent {
	coded.Definition = d
	d.Read = sync.OnceValue(func() *agent.Agent {
		whole := coded
		f, err := parse(cmp.Or(d.Path, coded.Name+".toml"), []byte(d.Text))
		if err != nil {
			return broken(whole, err)
		}
		f.fill(&whole)
		return &whole
	})
	return &coded
}

// broken keeps an agent's name, so that a mistake in its file breaks no profile that names it.
func broken(a agent.Agent, mistake error) *agent.Agent {
	a.Label = a.Name
	a.Mistake = mistake
	return &a
}

func parse(path string, text []byte) (*file, error) {
	raw, err := tomlfile.Parse(path, text)
	if err != nil {
		return nil, err
	}
	f := defaults()
	err = decode(raw, f)
	if err == nil {
		err = f.check()
	}
	if err != nil {
		return nil, tomlfile.Locate(path, text, err)
	}
	return f, nil
}

// fill adds what the file says to the parts that are written in Go.
func (f *file) fill(a *agent.Agent) {
	a.Label = cmp.Or(string(f.Label), a.Name)
	a.Settings.Tested = agent.Version(f.Tested)
	a.Wording = f.Dialog.wording()
	f.fillProgram(&a.Program)
	f.fillKeys(&a.Keys)
	f.fillSignals(&a.Signals)
	if a.Signals.Session == nil && len(f.Flags.SessionID) > 0 {
		a.Signals.Session = sessionOnCommandLine(a.Program)
	}
}
