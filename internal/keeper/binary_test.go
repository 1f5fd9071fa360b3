package keeper

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/sys/home"
)

// clockTick outlasts one step of the clock that dates files.
const clockTick = 20 * time.Millisecond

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
		time.Sleep(clockTick)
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

func TestAnotherBinaryOfTheSameSizeAndDateIsInstalled(t *testing.T) {
	dirs := home.Under(t.TempDir())
	installed := filepath.Join(dirs.Config, "installed")
	for _, content := range []string{"one", "two"} {
		must(t, os.WriteFile(installed, []byte(content), 0o700))
		must(t, os.Chtimes(installed, time.Unix(1, 0), time.Unix(1, 0)))
		for range 3 { // It is copied, then stamped, then known by its stamp.
			time.Sleep(clockTick)
			must(t, install(installed, dirs.Binary()))
			if got, _ := os.ReadFile(dirs.Binary()); string(got) != content {
				t.Fatalf("the private binary is %q, want %q", got, content)
			}
		}
	}
}
