package config

import (
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/themes"
)

func TestAUsersThemeChangesOnlyTheRolesThatItNames(t *testing.T) {
	dir := t.TempDir()
	load := func(text string) (*themes.Theme, error) {
		if err := os.WriteFile(filepath.Join(dir, "mine.toml"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return LoadTheme("mine", dir, themes.Terminal{})
	}
	fallback, _ := themes.Load("auto", nil, themes.Terminal{})
	want := fallback.Palette
	want.Accent, want.Text, want.Done = color.RGBA{0xff, 0x88, 0, 0xff}, nil, ansi.IndexedColor(42)
	if got, err := load("\ufeff[Dark]\r\nAccent = '#FF8800'\r\ntext = 'default'\r\ndone = 42\r\n"); err != nil || got.Palette != want {
		t.Errorf("got %+v, %v", got.Palette, err)
	}
	for text, want := range map[string]string{
		"[dark]\nacent = 1": `unknown role "acent"`, "[dark]\naccent = 'pink'": `accent is "pink"`,
		"\naccent = 1":             `unknown key "accent"; colours go under [dark]`,
		"[dark]\naccent\u00a0 = 1": "mine.toml:2: this line has a curly quote or a no-break space",
		"[dark]\naccent = #ff8800": `mine.toml:2: text needs quotes; write accent = "#ff8800"`,
	} {
		if got, err := load(text); err == nil || !strings.Contains(err.Error(), want) || *got != *fallback {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}

func TestAMistakeInTheChosenThemeNamesBothFilesAndLines(t *testing.T) {
	path := save(t, "theme = 'mine'")
	must(t, os.Mkdir(ThemeDir(path), 0o700))
	own := filepath.Join(ThemeDir(path), "mine.toml")
	must(t, os.WriteFile(own, []byte("[dark]\naccent = pink"), 0o600))
	_, err := Load(path, agents)
	if err == nil || !strings.HasPrefix(err.Error(), path+":1: theme: theme mine: "+own+":2: text needs quotes") {
		t.Errorf("got %v", err)
	}
}
