package truepath

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEveryWayToAFolderGivesOneName(t *testing.T) {
	root := Of(t.TempDir())
	project := filepath.Join(root, "disk", "project")
	if err := os.MkdirAll(project, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("disk", filepath.Join(root, "link")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(filepath.Join(root, "link"))
	for typed, want := range map[string]string{
		project:                           project,
		root + "/link/project/":           project,
		"project":                         project,
		root + "/link/project/gone/since": project + "/gone/since",
		"":                                "",
	} {
		if got := Of(typed); got != want {
			t.Errorf("%q is %q, want %q", typed, got, want)
		}
	}
	if !Same("project", project) || Same(project, root) {
		t.Error("Same does not go by the folder")
	}
}

func TestADiskThatIgnoresCaseGivesItsOwnSpelling(t *testing.T) {
	disk := func(dir string) (string, error) {
		if strings.EqualFold(dir, "/Users/dev/Code") {
			return "/Users/dev/Code", nil
		}
		return "", fs.ErrNotExist
	}
	if got := resolve("/users/dev/code/Removed", disk); got != "/Users/dev/Code/Removed" {
		t.Errorf("got %q", got)
	}
}

func TestWithinGoesByWholeNames(t *testing.T) {
	for _, c := range []struct {
		path, folder string
		want         bool
	}{
		{"/code/api", "/code/api", true},
		{"/code/api/cmd", "/code/api", true},
		{"/code/api/cmd", "/code/api/", true},
		{"/code", "/", true},
		{"/code/api-v2", "/code/api", false},
		{"/code", "/code/api", false},
		{"", "/", false},
	} {
		if got := Within(c.path, c.folder); got != c.want {
			t.Errorf("Within(%q, %q) is %v", c.path, c.folder, got)
		}
	}
}
