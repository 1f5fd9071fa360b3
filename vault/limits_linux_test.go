package vault

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"golang.org/x/sys/unix"
)

// obeyModes makes file modes bind this test even as root. Its thread ends with it.
func (s *store) obeyModes() {
	runtime.LockOSThread()
	var none [2]unix.CapUserData
	s.must(unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0]))
}

func TestUnreadableFilesAndFoldersAreCountedAndIndexedOnceTheyCanBeRead(t *testing.T) {
	s := newStore(t)
	s.obeyModes()
	file := s.claude("a").prompt("hi").file
	folder := filepath.Dir(s.codebuddy("shut", "b").prompt("hi").file)
	s.claude("c").prompt("hi")
	s.must(os.Chmod(file, 0))
	s.must(os.Chmod(folder, 0))
	s.keep()
	s.finds("hi", "c")
	health, err := s.Health(t.Context())
	if s.must(err); !slices.Equal(health.Skipped, []Skipped{{"unreadable", 0, 2, file}}) || health.Copies != 1 {
		t.Errorf("%+v", health)
	}
	s.must(os.Chmod(file, 0o600))
	s.must(os.Chmod(folder, 0o700))
	s.finds("hi", "c b a")
}

func TestAFileIsTriedAgainThoughItHasNotChanged(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("needs a thread that can read what another cannot")
	}
	s := newStore(t)
	s.must(os.Chmod(s.claude("a").prompt("hi").file, 0))
	t.Run("refused", func(t *testing.T) {
		refused := *s
		refused.t = t
		refused.obeyModes()
		refused.finds("hi", "")
	})
	s.finds("hi", "a")
}

func TestASessionOutOfReachIsNotTakenForDeleted(t *testing.T) {
	s := newStore(t)
	s.obeyModes()
	folder := filepath.Dir(s.claude("a").prompt("hi").file)
	s.keep()
	s.must(os.Chmod(folder, 0))
	s.reads("a", false, "hi")
	s.must(os.Chmod(folder, 0o700))
	if s.finds("hi", "a").Sessions[0].Kept {
		t.Error("it is still read from its copy")
	}
}
