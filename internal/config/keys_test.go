package config

import (
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/config/actions"
)

func load(t *testing.T, text string) *Config {
	t.Helper()
	c, err := Load(save(t, text), agents)
	must(t, err)
	return c
}

func TestAPresetGivesThePrefixUnlessTheFileDoes(t *testing.T) {
	for text, want := range map[string]string{
		"[keys]\npreset = 'TMUX'":                 "ctrl+b",
		"[keys]\npreset = 'tmux'\nprefix = 'C-a'": "ctrl+a",
		"[keys]\nPreset = 'tmux'\nprefix = 'C-a'": "ctrl+a",
		// The printed defaults must not pin what a preset changes.
		strings.Replace(Defaults(agents), "preset = 'hailmux'", "preset = 'tmux'", 1): "ctrl+b",
	} {
		c := load(t, text)
		if !slices.Equal(c.Keys.Prefix, []string{want}) || c.Keymap().Key(actions.NextTab) != "n" {
			t.Errorf("%.60q gives %+v", text, c.Keys)
		}
	}
}

func TestAMistakeInKeysOrCommandsNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"[keys]\npreset = 'screen'":                                        `:2: keys.preset: unknown preset "screen"`,
		"[keys.direct]\nzoom = 'z'":                                        `:2: keys.direct.zoom: "z" is needed for typing`,
		"[keys.direct]\nzoom = 'Enter'":                                    `:2: keys.direct.zoom: "Enter" is needed for typing`,
		"[keys.direct]\nzom = 'f1'":                                        `:2: keys.direct.zom: unknown option "zom"; did you mean "zoom"?`,
		"[keys.direct]\nclose = 'M-x'\nzoom = 'alt+x'":                     `:3: keys.direct.zoom: "alt+x" is also bound to close`,
		"[keys]\npreset = 'tmux'\n[keys.direct]\nzoom = 'C-b'":             `:4: keys.direct.zoom: "ctrl+b" is the prefix`,
		"[commands.a]\nrun = 'x'\ndirect = 'C-q'":                          `:3: commands.a.direct: "ctrl+q" is the prefix`,
		"[commands.a]\nkey = 'G'":                                          `:1: commands.a: needs a command`,
		"[commands.a]\nrun = ['git', 'log']":                               `:2: commands.a.run: should be one shell command`,
		"[commands.a]\nrun = 'x'\nopen = 'window'":                         `:3: commands.a.open: unknown place "window"`,
		"[commands.a]\nrun = 'x'\nkey = 'G'\n[keys]\nzoom = 'G'":           `:5: keys.zoom: "G" is also bound to the command a`,
		"[commands.a]\nrun='x'\nkey='G'\n[commands.b]\nrun='y'\nkey = 'G'": `:6: commands.b.key: "G" is also bound to the command a`,
	} {
		if _, err := Load(save(t, text), agents); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAnActionThatLosesItsLastKeyIsAWarning(t *testing.T) {
	for text, want := range map[string]string{
		"":                        "",
		"[keys]\npreset = 'tmux'": "",
		"[keys]\nclose = []":      "",
		"[keys]\nzoom = '%'":      "", // split-right has another
		"[keys]\nzoom = 'x'\ndirect.close = 'f4'":          "",
		"[keys]\npreset = 'tmux'\nrename = ','\nzoom = []": `rename-tab has no key, since "," went to rename`,
		"[keys]\nzoom = 'x'":                               `close has no key, since "x" went to zoom`,
		"[keys]\nprefix = 'C-z'":                           `suspend has no key, since "ctrl+z" went to the prefix`,
		"[commands.git]\nkey = 'G'\nrun = 'x'":             `continue has no key, since "G" went to commands.git`,
		"[commands.git]\nkey = 'C-q'\nrun = 'x'":           `commands.git has no key, since "ctrl+q" went to the prefix`,
		"[keys]\npreset = 'tmux'\nnew = 'n'\nprompt = 's'": `[keys] keeps hailmux's keys for new, prompt; remove`,
	} {
		warnings := load(t, text).Warnings()
		if len(warnings) != min(len(want), 1) || !strings.HasPrefix(strings.Join(warnings, ""), want) {
			t.Errorf("%q: got %q, want %q", text, warnings, want)
		}
	}
}
