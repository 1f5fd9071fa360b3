package claude

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

// findSession reads the file that a running Claude Code keeps about itself. The
// process may be a wrapper, so the nearest descendant with such a file counts.
func findSession(home string, pid int) (id, transcript string) {
	for _, process := range proc.Family(pid) {
		about, err := agent.ReadSettings(filepath.Join(home, "sessions", strconv.Itoa(process.PID)+".json"))
		if err != nil || isOfAnEarlierProcess(about, process) {
			continue
		}
		id = gjson.GetBytes(about, "sessionId").Str
		return id, findTranscript(home, id)
	}
	return "", ""
}

// isOfAnEarlierProcess reports whether a file was left by a killed process that
// had the same pid. Only on Linux is its start known to be in the kernel's unit.
func isOfAnEarlierProcess(about []byte, process proc.ID) bool {
	start := gjson.GetBytes(about, "procStart")
	return runtime.GOOS == "linux" && start.Exists() && start.Uint() != process.Start
}

// findTranscript looks in every project, since a session that is resumed in
// another folder keeps its old file.
func findTranscript(home, id string) string {
	projects, _ := os.ReadDir(filepath.Join(home, "projects"))
	for _, project := range projects {
		path := filepath.Join(home, "projects", project.Name(), id+".jsonl")
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}
