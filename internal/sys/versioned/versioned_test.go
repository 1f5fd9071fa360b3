package versioned

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

type note struct {
	Text string `json:"text,omitempty"`
}

func fileWith(t *testing.T, content string) File {
	t.Helper()
	file := File{Path: filepath.Join(t.TempDir(), "note.json"), Version: 1}
	if err := os.WriteFile(file.Path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestTheVersionIsTheFirstMember(t *testing.T) {
	for want, value := range map[string]note{`{"version":1,"text":"a"}`: {"a"}, `{"version":1}`: {}} {
		file := File{Path: filepath.Join(t.TempDir(), "new", "note.json"), Version: 1}
		if err := file.Write(value); err != nil {
			t.Fatal(err)
		}
		if data, _ := os.ReadFile(file.Path); string(data) != want {
			t.Errorf("wrote %s, want %s", data, want)
		}
		var back note
		if err := file.Read(&back); err != nil || back != value {
			t.Errorf("read %+v, %v; want %+v", back, err, value)
		}
	}
}

func TestANewerFileIsLeftAlone(t *testing.T) {
	const newer = `{"text":["another","shape"],"version":2}`
	file := fileWith(t, newer)
	for call, err := range map[string]error{"Read": file.Read(&note{}), "Write": file.Write(note{}), "Remove": file.Remove()} {
		if !errors.Is(err, ErrNewer) {
			t.Errorf("%s gave %v", call, err)
		}
	}
	if data, _ := os.ReadFile(file.Path); string(data) != newer {
		t.Errorf("the file now holds %q", data)
	}
}

func TestADamagedFileCanBeReplaced(t *testing.T) {
	for _, content := range []string{"", "null", "{}", `{"version":1,"te`, `{"version":1,"text":7}`} {
		file := fileWith(t, content)
		if err := file.Read(&note{}); !errors.Is(err, ErrDamaged) {
			t.Errorf("reading %q gave %v", content, err)
		}
		if err := errors.Join(file.Write(note{"a"}), file.Read(&note{})); err != nil {
			t.Errorf("replacing %q gave %v", content, err)
		}
	}
}

func TestARemovedFileDoesNotExist(t *testing.T) {
	file := fileWith(t, `{"version":1}`)
	for range 2 {
		if err := file.Remove(); err != nil {
			t.Fatal(err)
		}
	}
	if err := file.Read(&note{}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("Read gave %v", err)
	}
}
