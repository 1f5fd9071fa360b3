package snapshot

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git/internal/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// checkout is a repository with a store beside it.
type checkout struct {
	*Store
	t testing.TB
}

var testLimits = Limits{File: 100_000, Snapshot: 1 << 20, Store: 1 << 30}

// newCheckout runs a script in a repository with no commit.
func newCheckout(t testing.TB, script string) checkout {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	equal(t, err, nil)
	top := filepath.Join(dir, "repo")
	equal(t, os.Mkdir(top, 0o700), nil)
	c := checkout{New(filepath.Join(dir, "store"), top, []string{dir + "/state"}, testLimits), t}
	c.sh("git init -qb main\n" + script)
	return c
}

const commit = "\ngit add -A; git commit -qm work\n"

func (c checkout) sh(script string) string {
	c.t.Helper()
	return gittest.Sh(c.t, c.top, script)
}

func (c checkout) snapshot() *Snapshot {
	c.t.Helper()
	// Take would hide a fault behind its next attempt.
	taken, err := c.take(c.t.Context())
	equal(c.t, err, nil)
	loaded, err := c.Load(c.t.Context(), taken.ID)
	equal(c.t, err, nil)
	equal(c.t, loaded, taken)
	return loaded
}

// turn runs a script between two snapshots.
func (c checkout) turn(script string) (start, end *Snapshot) {
	c.t.Helper()
	start = c.snapshot()
	c.sh(script)
	return start, c.snapshot()
}

func (c checkout) changed(from, to *Snapshot) []api.ChangedFile {
	c.t.Helper()
	files, _, err := c.Compare(c.t.Context(), from, to)
	equal(c.t, err, nil)
	return files
}

// summary has "STATUS PATH" for each file, and "! PATH" for each that is skipped.
func (c checkout) summary(from, to *Snapshot) string {
	c.t.Helper()
	files, skipped, err := c.Compare(c.t.Context(), from, to)
	equal(c.t, err, nil)
	var words []string
	for _, file := range files {
		words = append(words, file.Status+" "+file.Path)
	}
	for _, path := range skipped {
		words = append(words, "! "+path)
	}
	return strings.Join(words, ", ")
}

func (c checkout) restore(from, to *Snapshot, force bool) *Plan {
	c.t.Helper()
	plan, err := c.Plan(c.t.Context(), from, to, force)
	equal(c.t, err, nil)
	equal(c.t, c.Apply(c.t.Context(), plan, c.top), nil)
	return plan
}

// disk describes every file outside git's own folders, with its permissions and content.
func (c checkout) disk() string {
	c.t.Helper()
	var text strings.Builder
	err := filepath.Walk(c.top, func(path string, info os.FileInfo, err error) error {
		if err != nil || info.IsDir() && info.Name() != ".git" {
			return err
		}
		if info.IsDir() {
			return filepath.SkipDir
		}
		content, notLink := os.Readlink(path)
		if notLink != nil {
			data, _ := os.ReadFile(path)
			content = string(data)
		}
		text.WriteString(path[len(c.top):] + " " + info.Mode().String() + " " + content + "\n")
		return nil
	})
	equal(c.t, err, nil)
	return text.String()
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %+v\nwant %+v", got, want)
	}
}

func fails(t testing.TB, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got %v, want an error with %q", err, text)
	}
}
