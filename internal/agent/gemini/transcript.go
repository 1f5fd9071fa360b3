package gemini

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/bounded"
	"github.com/hailmux/hailmux/internal/text/jsonl"
)

// A session is tmp/PROJECT/chats/session-TIME-ID8.jsonl, where ID8 is only the
// start of its id. Its subagents are tmp/PROJECT/chats/ID/*.jsonl.

const (
	shortIDLength = 8
	// maxHead is enough for a transcript's header, or for a folder's path.
	maxHead = 4096
)

// transcripts says where Gemini CLI's transcripts are, and how to read them.
func transcripts() agent.Transcripts {
	return agent.Transcripts{
		Trees:      []string{"tmp"},
		Enters:     holdsChats,
		Identify:   identify,
		SessionIn:  sessionIn,
		Candidates: finder().Candidates,
		Mend:       addHeader,
		Beside:     readBeside,
		Retell:     retell,
		Parse:      agent.ParseRetold,
		Purges:     true,
		Traces:     traces,
	}
}

func holdsChats(folder string) bool {
	parts := strings.Split(folder, "/")
	return len(parts) < 3 || parts[2] == "chats"
}

func identify(file string) (agent.Source, bool) {
	parts := strings.Split(file, "/")
	switch {
	case len(parts) < 4 || parts[2] != "chats" || !strings.HasSuffix(file, ".jsonl"):
		return agent.Source{}, false
	case len(parts) == 4:
		return agent.Source{}, strings.HasPrefix(parts[3], "session-")
	}
	return agent.Source{Session: parts[3], Subagent: true}, len(parts) == 5
}

func traces(session string) agent.Traces {
	files := []string{"tmp/*/chats/" + session, "tmp/*/tool-outputs/session-" + session, "tmp/*/logs/session-" + session + ".jsonl"}
	// A shorter id could be the name of a folder that all sessions share.
	if len(session) > len("tool-outputs") {
		files = append(files, "tmp/*/"+session)
	}
	return agent.Traces{Files: files}
}

// readBeside gives the folder, which a transcript names only in passing, if at all.
func readBeside(transcript string) agent.Record {
	return agent.Record{Cwd: folderOf(projectOf(transcript)), Moved: true}
}

// folderOf returns the folder whose sessions a project holds, or "".
func folderOf(project string) string {
	folder, _ := bounded.ReadFile(filepath.Join(project, ".project_root"), maxHead)
	return strings.TrimSpace(string(folder))
}

// findTranscript is [agent.Resuming.Transcript]. A resume begins a second file with
// the session's id before it goes back to the first, so the one written last counts.
func findTranscript(home, session string) (transcript string) {
	ending := "-" + session[:min(len(session), shortIDLength)] + ".jsonl"
	names, _ := fs.Glob(os.DirFS(home), "tmp/*/chats/session-*.jsonl")
	var newest time.Time
	for _, name := range names {
		path := filepath.Join(home, name)
		if !strings.HasSuffix(name, ending) || sessionIn(path, firstLine(path)) != session {
			continue
		}
		if info, err := os.Stat(path); err == nil && info.ModTime().After(newest) {
			newest = info.ModTime()
			transcript = path
		}
	}
	return transcript
}

// findSession is [agent.Signals.Session].
func findSession(home string, pid int) (id, transcript string) { return finder().Find(home, pid) }

func finder() agent.SessionFinder {
	return agent.SessionFinder{Command: "gemini", Written: writtenSessions}
}

func writtenSessions(home, folder string, since time.Time) (sessions []agent.FolderSession) {
	projects, _ := os.ReadDir(filepath.Join(home, "tmp"))
	for _, entry := range projects {
		project := filepath.Join(home, "tmp", entry.Name())
		if folderOf(project) != folder {
			continue
		}
		written := agent.WrittenIn(filepath.Join(project, "chats"), since)
		slices.SortFunc(written, func(a, b agent.FolderSession) int { return b.Written.Compare(a.Written) })
		for _, session := range written {
			header := firstLine(session.Transcript)
			session.ID = sessionIn(session.Transcript, header)
			session.Began = jsonl.Time(gjson.Get(header, "startTime"))
			session.Written = cmp.Or(lastSpoken(session.Transcript), session.Written)
			hasNewerFile := slices.ContainsFunc(sessions, func(other agent.FolderSession) bool { return other.ID == session.ID })
			if session.ID != "" && !session.Written.Before(since) && !hasNewerFile {
				sessions = append(sessions, session)
			}
		}
	}
	return sessions
}

// lastSpoken returns when a session last had a message, or zero. The file's own time
// misleads, since each new Gemini CLI adds a summary to the session before its own.
func lastSpoken(transcript string) (at time.Time) {
	file, size, err := bounded.Open(transcript)
	if err != nil {
		return at
	}
	defer file.Close()
	_ = new(jsonl.Scanner).Backward(file, 0, size, func(line jsonl.Line) bool { // What cannot be read has no time.
		if line.Fault() == "" {
			at = jsonl.Time(gjson.GetBytes(line.Bytes, "timestamp"))
		}
		return at.IsZero()
	})
	return at
}
