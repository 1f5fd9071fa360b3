package dialect

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/tidwall/gjson"
)

// Session is a simulated conversation and its ways to the outside.
type Session struct {
	// These come from the environment.
	Cwd      string
	Branch   string
	Home     string // the agent's own folder
	Env      []string
	Now      func() time.Time
	Terminal io.Writer
	Reports  bool // status sequences are sent

	// These come from the table and the command line.
	Version string
	Model   string
	Mode    string // the permission mode, as hooks name it
	Bypass  bool
	Prompt  string
	Resume  string
	Fork    bool
	Hooks   map[string][]string // commands by event

	// These are set by [Dialect.Open].
	ID         string
	Source     string // how the session began, as its first hook says
	Transcript string
	Lines      []Line

	Topic string // set before the first turn begins
	Turn  string // the current turn's id

	// A dialect keeps its place in the transcript in those of these that it needs.
	Header     Object // the first record, until it is written
	LastRecord any    // the last record's id, or nil
	Records    int
	Replies    int

	// Err is the first failure to write a file.
	Err error

	// Decided says whether a hook has allowed or denied the open request. It may be nil.
	Decided <-chan bool
}

// Timestamp is the time as most transcripts write it.
func (s *Session) Timestamp() string { return s.Now().UTC().Format("2006-01-02T15:04:05.000Z") }

// Report sends a status sequence.
func (s *Session) Report(fields string) {
	if s.Reports {
		fmt.Fprintf(s.Terminal, "\x1b]7501;%s\x1b\\", fields)
	}
}

// SetTitle sets the window's title.
func (s *Session) SetTitle(title string) {
	fmt.Fprint(s.Terminal, ansi.SetIconNameWindowTitle(title))
}

// AddHooks adds the hooks of a settings or plugin file, if it exists.
func (s *Session) AddHooks(path string) {
	data, _ := os.ReadFile(path)
	for event, groups := range gjson.GetBytes(data, "hooks").Map() {
		for _, command := range groups.Get("#.hooks.#.command|@flatten").Array() {
			s.Hooks[event] = append(s.Hooks[event], command.String())
		}
	}
}

// RunHooks runs an event's hooks and waits for them. The payload is the fields
// that all agents send, and then the given ones.
func (s *Session) RunHooks(event string, fields ...Object) {
	for _, hook := range s.hookCommands(event, fields) {
		_ = hook.Run() // As with the real agents, a broken hook does not stop the turn.
	}
}

// RunHooksBesideDialog starts the hooks of a request, and leaves them running.
// What the first of them decides arrives on Decided.
func (s *Session) RunHooksBesideDialog(event string, fields ...Object) {
	decided := make(chan bool, len(s.Hooks[event]))
	s.Decided = decided
	for _, hook := range s.hookCommands(event, fields) {
		go func() {
			output, _ := hook.Output()
			if behavior := gjson.GetBytes(output, "hookSpecificOutput.decision.behavior"); behavior.Exists() {
				decided <- behavior.Str == "allow"
			}
		}()
	}
}

func (s *Session) hookCommands(event string, fields []Object) []*exec.Cmd {
	common := Object{"hook_event_name": event, "session_id": s.ID, "transcript_path": s.Transcript, "cwd": s.Cwd}
	payload := JSON(append([]Object{common}, fields...)...)
	var hooks []*exec.Cmd
	for _, command := range s.Hooks[event] {
		hook := exec.Command("/bin/sh", "-c", command)
		hook.Stdin = strings.NewReader(payload)
		hooks = append(hooks, hook)
	}
	return hooks
}

// Record appends the given fields to the transcript as one line.
func (s *Session) Record(fields ...Object) { s.Append(s.Transcript, JSON(fields...)+"\n") }

// Append adds text to a file of the agent's. A failure is kept in Err.
func (s *Session) Append(path, text string) { s.Err = cmp.Or(s.Err, appendFile(path, text)) }

func appendFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// FindFile returns the path and content of the first file in the agent's home
// that matches a pattern. The path is empty if there is none.
func (s *Session) FindFile(pattern string) (path, content string) {
	paths, _ := filepath.Glob(filepath.Join(s.Home, pattern))
	for _, path := range paths {
		if data, err := os.ReadFile(path); err == nil {
			return path, string(data)
		}
	}
	return "", ""
}

// Recall shows a message of a resumed session again, if the user or the assistant said it.
func (s *Session) Recall(role, text string) {
	if text == "" {
		return
	}
	switch role {
	case "user":
		s.Lines = append(s.Lines, Line{Kind: Prompted, Text: text})
	case "assistant":
		s.Lines = append(s.Lines, Line{Kind: Said, Text: text})
	}
}
