package codex

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/sys/bounded"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/internal/text/jsonl"
)

// findSession finds the rollout that a running Codex holds open. The process may
// be a launcher, so the nearest descendant that holds any counts.
func findSession(_ string, pid int) (id, transcript string) {
	for _, process := range proc.Family(pid) {
		if id, transcript = newestConversation(proc.OpenFiles(process.PID)); transcript != "" {
			return id, transcript
		}
	}
	return "", ""
}

// newestConversation returns the rollout that was written last, since those from
// before a /new or a /fork stay open. Subagents and side chats do not count.
func newestConversation(files []string) (id, transcript string) {
	var newest time.Time
	for _, file := range files {
		if _, isRollout := identifyRollout(file); !isRollout {
			continue
		}
		info, err := os.Stat(file)
		if err != nil || !info.ModTime().After(newest) {
			continue
		}
		header := readHeader(file)
		isSubagent := header.Get("source.subagent").Exists() || header.Get("source.internal").Exists()
		if !header.Exists() || isSubagent || header.Get("thread_source").Str == sideChatSource {
			continue
		}
		newest = info.ModTime()
		id = header.Get("id").Str
		transcript = file
	}
	return id, transcript
}

// hasLeftSession goes by the lock that Codex takes for each session that it opens, as at /new or /resume.
func hasLeftSession(pid int, session, transcript string) bool {
	written, err := os.Stat(transcript)
	if err != nil {
		return false
	}
	for _, process := range proc.Family(pid) {
		for _, file := range proc.OpenFiles(process.PID) {
			folder, name := filepath.Split(file)
			if filepath.Base(folder) != "thread-writer-locks" || name == session+".lock" {
				continue
			}
			if locked, err := os.Stat(file); err == nil && locked.ModTime().After(written.ModTime()) {
				return true
			}
		}
	}
	return false
}

// findSubagent finds a subagent's rollout. That lies in the folder of the day on
// which it began, in Codex's time zone, and its parent may be from any earlier day.
func findSubagent(parent, id string, turnBegan time.Time) string {
	sessions := filepath.Join(filepath.Dir(parent), "../../..")
	for daysLater := -1; daysLater <= 2; daysLater++ {
		day := filepath.Join(sessions, turnBegan.AddDate(0, 0, daysLater).Format("2006/01/02"))
		if found, _ := fs.Glob(os.DirFS(day), rolloutPrefix+"*-"+id+".jsonl"); len(found) == 1 {
			return filepath.Join(day, found[0])
		}
	}
	return ""
}

// maxHeader is far more than the first line of a rollout, which has about 20 kB.
const maxHeader = 4 << 20

// readHeader returns the payload of a rollout's first line, or nothing.
func readHeader(rollout string) (header gjson.Result) {
	file, _, err := bounded.Open(rollout)
	if err != nil {
		return header
	}
	defer file.Close()
	_ = new(jsonl.Scanner).Forward(file, 0, maxHeader, func(line jsonl.Line) bool {
		if line.Fault() == "" {
			header = gjson.GetBytes(line.Bytes, "payload")
		}
		return false
	})
	return header
}
