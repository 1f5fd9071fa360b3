package agent

import (
	"io"
	"log/slog"
	"math"
	"path/filepath"
	"runtime/debug"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/text/jsonl"
)

// Transcripts says where an agent's transcripts are and how to read them. Paths
// are relative to a root, which is one of the agent's homes. Without Trees the
// agent has no history; with them, Identify is required.
type Transcripts struct {
	// Parse reads one line; see [Agent.ParseRecord].
	Parse func(line string) (Record, bool)
	// Trees are the folders with transcripts below them.
	Trees []string
	// Identify tells a transcript by its path, given without any ".zst".
	Identify func(path string) (Source, bool)
	// Enters reports whether a folder below a tree can hold transcripts. If it is nil, all can.
	Enters func(folder string) bool
	// SessionIn gives the session of a file whose absolute path does not name that, given its first line too.
	SessionIn func(path, firstLine string) string
	// Candidates returns the sessions that a process may have, where its neighbours make
	// that uncertain. It may be nil. See [Agent.FindPrompted].
	Candidates func(home string, pid int) []FolderSession
	// Mend readies a transcript for a resume, if the agent has left it unfit for one. It may be nil.
	Mend func(path, session string) error
	// OwnFolders is set if transcripts all have one name, each in a folder that is its session's.
	OwnFolders bool
	// Beside returns the title or the folder that the agent keeps outside the
	// transcript at an absolute path. It may be nil.
	Beside func(path string) Record
	// Retell is for a file whose lines cannot be read one by one, and Store for
	// transcripts that are no files. With either, Parse is [ParseRetold].
	Retell func(file *io.SectionReader, tell func(Retold)) error
	Store  *Store
	// Titles is a JSON Lines file that names sessions, if the agent has one.
	Titles string
	// ParseTitle reads one line of that file.
	ParseTitle func(line string) (session, title string)
	// Purges is set if the agent removes transcripts by age.
	Purges bool
	// Databases tell together whether the agent's own command deleted a session. They may be nil.
	Databases []Database
	// DeletedAt is when the agent's own delete command removed the transcript with
	// a file name, or zero. It is nil if that command leaves no record.
	DeletedAt func(root, name string) time.Time
	// Traces says what else the agent stores of a session. It may be nil.
	Traces func(session string) Traces
	// InUse reports whether a running agent holds a session. It is nil if that cannot be told.
	InUse func(root, session string) bool
}

// A Database is an SQLite file from which an agent's delete command removes a session.
type Database struct {
	// File is a pattern, as for [path.Match].
	File string
	// Sessions is a query for the ids in it. One database of an agent has that.
	Sessions string
	// Dropped is a query for whether session ?1, which was in use at Unix time ?2, has been removed.
	Dropped string
}

// Traces are what an agent stores of a session beside its transcripts.
type Traces struct {
	// Files are patterns, as for [path.Match], of files and folders that are the session's alone.
	Files []string
	Lists []List
	// Command is the arguments with which the agent deletes the session from its
	// SQLite files, for which Databases is a pattern. It is run only if there are any,
	// or if the transcripts are in a [Store].
	Command   []string
	Databases string
	// Leaves is a shared file that keeps the session's text, even after the agent's own deletion.
	Leaves string
}

// A List is a JSON Lines file that all sessions share.
type List struct {
	File string
	// Member holds a session's id in each line.
	Member string
	// The agent writes while it has made LockFolder, or holds LockFile with flock(2). One of them is set.
	LockFolder string
	LockFile   string
}

// ParseRecord reads one line, which is a JSON object, and reports whether its
// type is known. It needs no earlier line, so reading can begin anywhere. The
// record's strings may be parts of line.
func (a *Agent) ParseRecord(line string) (record Record, known bool) {
	if a.Transcripts.Parse == nil {
		return Record{}, false
	}
	// A line that crashed its parser would do so again at every start, so it counts as unknown.
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("panic in reading a line of a transcript", "agent", a.Name, "cause", cause, "stack", string(debug.Stack()))
		}
	}()
	return a.Transcripts.Parse(line)
}

// RootOf returns the root that holds the transcript at an absolute path, or "".
func (t Transcripts) RootOf(transcript string) string {
	if !filepath.IsAbs(transcript) {
		return ""
	}
	for dir := filepath.Dir(transcript); dir != "/"; dir = filepath.Dir(dir) {
		if !slices.Contains(t.Trees, filepath.Base(dir)) {
			continue
		}
		root := filepath.Dir(dir)
		relative, err := filepath.Rel(root, transcript)
		if err != nil {
			continue
		}
		if _, isTranscript := t.Identify(relative); isTranscript {
			return root
		}
	}
	return ""
}

// Source is what a transcript's path says about it.
type Source struct {
	// Session is the session that it belongs to, or empty if only its records tell.
	Session  string
	Subagent bool
	// Part names a file that others can build on. A session whose files have
	// such names is its newest file, and what that builds on.
	Part string
	// Caveat is what a person should know before resuming it.
	Caveat string
}

// ReadTranscript returns the records that a transcript has gained after offset,
// and the offset for the next call. It leaves a half-written last line for that
// call and skips lines that it cannot read.
func ReadTranscript(a *Agent, path string, offset int64) (records []Record, next int64, err error) {
	file, _, err := a.Transcripts.Open(path)
	if err != nil {
		return nil, offset, err
	}
	defer file.Close()
	next = offset
	var scanner jsonl.Scanner
	err = scanner.Forward(file, offset, math.MaxInt64, func(line jsonl.Line) bool {
		next = line.End
		if line.Fault() != "" {
			return true
		}
		if record, known := a.ParseRecord(string(line.Bytes)); known {
			records = append(records, record)
		}
		return true
	})
	return records, next, err
}
