package keeper

import (
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/sys/atomicfile"
	"github.com/hailmux/hailmux/internal/sys/bounded"
	"github.com/hailmux/hailmux/internal/sys/home"
)

// maxLog bounds the log. One older generation is kept beside it.
const maxLog = 1 << 20

// OlderLog is the path of the log's previous generation.
func OlderLog(dirs home.Dirs) string { return dirs.Log() + ".1" }

// ReadLog returns a generation of the log, or the end of one that has outgrown its bound by far.
func ReadLog(path string) ([]byte, error) { return bounded.Tail(path, 4*maxLog) }

func openLog(dirs home.Dirs) (*os.File, error) {
	return os.OpenFile(dirs.Log(), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
}

func logTo(dirs home.Dirs) {
	slog.SetDefault(slog.New(slog.NewTextHandler(boundedLog{dirs}, nil)))
}

// boundedLog writes to stderr, which is the log, so that a crash's trace lands there too.
type boundedLog struct{ dirs home.Dirs }

func (l boundedLog) Write(line []byte) (int, error) {
	if info, err := os.Stderr.Stat(); err == nil && info.Size() > maxLog {
		// The log is copied and cut rather than renamed, because the other process holds it open.
		if full, err := ReadLog(l.dirs.Log()); err == nil {
			_ = atomicfile.WriteUnsynced(OlderLog(l.dirs), full)
		}
		_ = os.Stderr.Truncate(0)
	}
	return os.Stderr.Write(line)
}

// lastFatalLine returns the complaint with which the server ended, if it left one.
func lastFatalLine(dirs home.Dirs) string {
	log, _ := ReadLog(dirs.Log())
	for _, line := range slices.Backward(strings.Split(string(log), "\n")) {
		if strings.Contains(line, logServerStarted) {
			break
		}
		for _, prefix := range []string{"panic: ", "fatal error: ", "hailmux: "} {
			if strings.HasPrefix(line, prefix) {
				return strings.TrimPrefix(line, "hailmux: ")
			}
		}
	}
	return ""
}
