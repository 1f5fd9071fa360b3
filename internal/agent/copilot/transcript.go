package copilot

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/bounded"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

// A session is the folder session-state/ID. A process that has it open holds
// the file inuse.PID.hold there.
const (
	sessionsFolder = "session-state"
	eventsFile     = "events.jsonl"
	maxWorkspace   = 1 << 20
)

// transcripts says where Copilot CLI's transcripts are, and how to read them.
func transcripts() agent.Transcripts {
	return agent.Transcripts{
		Trees:      []string{sessionsFolder},
		Enters:     func(folder string) bool { return strings.Count(folder, "/") < 2 },
		Identify:   identify,
		OwnFolders: true,
		Parse:      parseRecord,
		Beside:     readWorkspace,
		InUse:      sessionInUse,
		Traces:     traces,
	}
}

func traces(session string) agent.Traces {
	return agent.Traces{
		Files:  []string{sessionsFolder + "/" + session, sessionsFolder + "/.session-operation-locks/" + session + ".lock"},
		Leaves: "session-store.db",
	}
}

func identify(file string) (agent.Source, bool) {
	parts := strings.Split(file, "/")
	if len(parts) != 3 || parts[2] != eventsFile {
		return agent.Source{}, false
	}
	return agent.Source{Session: parts[1]}, true
}

// readWorkspace reads the session's name, which no event records.
func readWorkspace(transcript string) agent.Record {
	workspace, _ := bounded.ReadFile(filepath.Join(filepath.Dir(transcript), "workspace.yaml"), maxWorkspace)
	_, rest, _ := strings.Cut("\n"+string(workspace), "\nname: ")
	return agent.Record{Title: firstLineOfScalar(rest), TitleRank: agent.TitleCustom}
}

// firstLineOfScalar reads the YAML string with which a text begins, as far as its first line goes.
func firstLineOfScalar(text string) string {
	line, rest, _ := strings.Cut(text, "\n")
	switch {
	case agent.HasAnyPrefix(line, "|", ">"):
		line, _, _ = strings.Cut(rest, "\n")
	case strings.HasPrefix(line, "'"):
		line = strings.ReplaceAll(strings.TrimSuffix(line[1:], "'"), "''", "'")
	case strings.HasPrefix(line, `"`):
		line, _ = strconv.Unquote(line) // Without it, the first prompt is the title.
	}
	return strings.TrimSpace(line)
}

// findTranscript is [agent.Resuming.Transcript].
func findTranscript(home, session string) string {
	path := filepath.Join(home, sessionsFolder, session, eventsFile)
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	return path
}

// findSession is [agent.Signals.Session]. The process may be a launcher, so the
// nearest descendant that holds any session counts. Of several, it has the one written last.
func findSession(_ string, pid int) (id, transcript string) {
	for _, process := range proc.Family(pid) {
		var newest time.Time
		for _, folder := range heldSessions(process.PID) {
			info, err := os.Stat(filepath.Join(folder, eventsFile))
			if err == nil && info.ModTime().After(newest) {
				newest = info.ModTime()
				id = filepath.Base(folder)
				transcript = filepath.Join(folder, eventsFile)
			}
		}
		if transcript != "" {
			break
		}
	}
	return id, transcript
}

// heldSessions returns the folders of the sessions that a process has open.
func heldSessions(pid int) (folders []string) {
	for _, file := range proc.OpenFiles(pid) {
		folder := filepath.Dir(file)
		if holderOf(filepath.Base(file)) != 0 && filepath.Base(filepath.Dir(folder)) == sessionsFolder {
			folders = append(folders, folder)
		}
	}
	return folders
}

// holderOf returns the pid in a name such as inuse.PID.hold, or 0.
func holderOf(name string) int {
	rest, isHold := strings.CutPrefix(name, "inuse.")
	pid, err := strconv.Atoi(strings.TrimSuffix(rest, ".hold"))
	if !isHold || err != nil {
		return 0
	}
	return pid
}

// sessionInUse asks the processes themselves, since one that was killed leaves its file.
func sessionInUse(root, session string) bool {
	isSession := func(folder string) bool { return filepath.Base(folder) == session }
	entries, _ := os.ReadDir(filepath.Join(root, sessionsFolder, session))
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		pid := holderOf(entry.Name())
		return pid != 0 && slices.ContainsFunc(heldSessions(pid), isSession)
	})
}
