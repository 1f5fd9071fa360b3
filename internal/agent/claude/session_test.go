package claude

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/sys/proc"
)

func TestASessionIsInUseOnlyWhileTheProcessThatWroteItsFileRuns(t *testing.T) {
	self, err := proc.Lookup(os.Getpid())
	if err != nil {
		t.Fatal(err)
	}
	const file = `{"sessionId": "s", "pid": %d, "procStart": "%d", "startedAt": %d}`
	now := time.Now().UnixMilli()
	for about, want := range map[string]bool{
		fmt.Sprintf(file, self.PID, self.Start, now): true,
		fmt.Sprintf(file, self.PID, self.Start-1, 1): false,
		fmt.Sprintf(file, 1<<30, self.Start, now):    false,
		`{"sessionId": "s"}`:                         false,
	} {
		root := t.TempDir()
		if err := os.Mkdir(filepath.Join(root, "sessions"), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(root, "sessions", "1.json"), []byte(about), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := sessionInUse(root, "s"); got != want {
			t.Errorf("with %s the session is in use: %t", about, got)
		}
	}
}

func TestOnMacOSAFileThatIsOlderThanTheProcessIsAnothers(t *testing.T) {
	started := time.Date(2026, time.May, 1, 12, 0, 0, 0, time.UTC)
	process := proc.ID{PID: 7, Start: uint64(started.UnixNano())}
	for later, want := range map[time.Duration]bool{-time.Second: true, time.Second: false} {
		about := fmt.Appendf(nil, `{"procStart": "Fri May  1 12:00:00 2026", "startedAt": %d}`, started.Add(later).UnixMilli())
		if got := isOfAnEarlierProcess(about, process, "darwin"); got != want {
			t.Errorf("%s is of an earlier process: %t", about, got)
		}
	}
}
