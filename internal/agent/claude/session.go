package claude

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

// findSession reads the file that a running Claude Code keeps about itself. The
// process may be a wrapper, so the nearest descendant with such a file counts.
func findSession(home string, pid int) (id, transcript string) {
	for _, process := range proc.Family(pid) {
		about, err := agent.ReadSettings(filepath.Join(home, "sessions", strconv.Itoa(process.PID)+".json"))
		if err != nil || isOfAnEarlierProcess(about, process, runtime.GOOS) {
			continue
		}
		id = gjson.GetBytes(about, "sessionId").Str
		return id, findTranscript(home, id)
	}
	return "", ""
}

// sessionInUse looks at the file that each running Claude Code keeps about itself.
func sessionInUse(root, session string) bool {
	dir := filepath.Join(root, "sessions")
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !entry.Type().IsRegular() || filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		about, _ := agent.ReadSettings(filepath.Join(dir, entry.Name()))
		if gjson.GetBytes(about, "sessionId").Str != session {
			continue
		}
		process, err := proc.Lookup(int(gjson.GetBytes(about, "pid").Int()))
		if err == nil && !process.Zombie && !isOfAnEarlierProcess(about, process.ID, runtime.GOOS) {
			return true
		}
	}
	return false
}

// isOfAnEarlierProcess reports whether a file was left by a killed process that had the same pid.
func isOfAnEarlierProcess(about []byte, process proc.ID, system string) bool {
	if system == "linux" { // The file has the kernel's own count of ticks.
		start := gjson.GetBytes(about, "procStart")
		return start.Exists() && start.Uint() != process.Start
	}
	// On macOS a process's start is a date, and no process writes a file before it starts.
	written := gjson.GetBytes(about, "startedAt")
	return written.Exists() && time.UnixMilli(written.Int()).Before(time.Unix(0, int64(process.Start)))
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
