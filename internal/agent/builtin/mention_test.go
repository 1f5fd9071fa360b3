package builtin

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/agent"
)

func TestOnlyAMentionThatLeadsOutsideIsEscaped(t *testing.T) {
	folder := t.TempDir()
	if err := os.Symlink(t.TempDir(), filepath.Join(folder, "link")); err != nil {
		t.Fatal(err)
	}
	keys := Agents().Named("claude").Keys
	for _, text := range []string{"see @a/b.go and @" + folder + "/c", "@@ -1 +1 @@\n @property", "me@/example", "@a.go#L3, @b?", `\@/etc/hosts`} {
		if got := keys.KeepInside(text, folder); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
	for _, name := range []string{"/etc/hosts", "~/.netrc", "a/../../b", `"../a b"`, "link/key", "link,", "link。", "link#L1", "link#intro)"} {
		if got, want := keys.KeepInside("@a @"+name+" now", folder), `@a \@`+name+" now"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnImagesPathInAPromptStaysText(t *testing.T) {
	for _, c := range []struct{ agent, text, want string }{
		{"claude", "see\n/a b/shot.PNG\n'/c.jpg'\nthanks", "see\n/a b/shot.PNG|\n'/c.jpg'|\nthanks "},
		{"claude", "see /shot.png\nlogo.png", "see /shot.png\nlogo.png "},
		{"codex", "../shot.png", "../shot.png| "},
		{"codex", `"a b.webp"`, `"a b.webp"| `},
		{"codex", "see /shot.png", "see /shot.png "},
	} {
		pasted := strings.Join(Agents().Named(c.agent).Pastes(c.text, false), "")
		if want := strings.ReplaceAll(c.want, "|", agent.AfterImagePath); pasted != want {
			t.Errorf("%s gets %q, want %q", c.agent, pasted, want)
		}
	}
}
