package keeper

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hailmux/hailmux/internal/sys/home"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestThePrivateBinaryIsATrueCopyWhateverWasThere(t *testing.T) {
	for was, prepare := range map[string]func(installed, private string) error{
		"nothing":              func(string, string) error { return nil },
		"a release's link":     os.Link,
		"a copy":               install,
		"zeros of a power cut": func(_, private string) error { return os.WriteFile(private, make([]byte, 3), 0o700) },
	} {
		dirs := home.Under(t.TempDir())
		installed := filepath.Join(dirs.Config, "installed")
		must(t, os.WriteFile(installed, []byte("one"), 0o700))
		must(t, os.MkdirAll(filepath.Dir(dirs.Binary()), 0o700))
		must(t, prepare(installed, dirs.Binary()))

		must(t, Propose(dirs, installed))
		must(t, install(installed, dirs.Binary()))
		must(t, os.WriteFile(installed, []byte("two"), 0o700))

		for _, path := range []string{dirs.Binary(), candidatePath(dirs)} {
			if got, _ := os.ReadFile(path); string(got) != "one" {
				t.Errorf("in place of %s, %s is %q", was, filepath.Base(path), got)
			}
		}
	}
}
