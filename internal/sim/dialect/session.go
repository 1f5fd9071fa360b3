package dialect

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"
)

// Session is a simulated conversation and its ways to the outside.
type Session struct {
	// Set from the environment.
	Cwd, Branch string
	Root        string // the agent's own folder
	Getenv      func(string) string
	Now         func() time.Time
	Terminal    io.Writer
	Reports     bool // status sequences are sent

	// Set by the dialect from the command line.
	Version       string
	Model, Prompt string
	Resume        string
	Fork, Bypass  bool
	Hooks         map[string][]string // commands by event

	// Set by [Dialect.Open].
	ID, Transcript string
	Past           []Line

	Topic string // set before the first turn begins
	Turn  string // the current turn's id
	Err   error  // the first failure to write the transcript
}

// Stamp is the time as most transcripts write it.
func (s *Session) Stamp() string { return s.Now().UTC().Format("2006-01-02T15:04:05.000Z") }

// Report sends a status sequence.
func (s *Session) Report(fields string) {
	if s.Reports {
		fmt.Fprintf(s.Terminal, "\x1b]7501;%s\x1b\\", fields)
	}
}

// Title sets the window's title.
func (s *Session) Title(title string) { fmt.Fprintf(s.Terminal, "\x1b]0;%s\a", title) }

// AddHooks adds the hooks of a settings or plugin file, if it exists.
func (s *Session) AddHooks(path string) {
	data, _ := os.ReadFile(path)
	for event, groups := range gjson.GetBytes(data, "hooks").Map() {
		for _, command := range groups.Get("#.hooks.#.command|@flatten").Array() {
			s.Hooks[event] = append(s.Hooks[event], command.String())
		}
	}
}

// Hook runs an event's hooks and waits for them. The payload is the fields
// that all agents send, then the given ones.
func (s *Session) Hook(event string, fields ...Object) {
	common := Object{"hook_event_name": event, "session_id": s.ID, "transcript_path": s.Transcript, "cwd": s.Cwd}
	for _, command := range s.Hooks[event] {
		cmd := exec.Command("/bin/sh", "-c", command)
		cmd.Stdin = bytes.NewReader(Merge(append([]Object{common}, fields...)...))
		_ = cmd.Run() // as with the agents, a broken hook does not stop the turn
	}
}

// Record appends the given fields to the transcript as one line.
func (s *Session) Record(fields ...Object) { s.Append(s.Transcript, append(Merge(fields...), '\n')) }

// Append adds data to a file of the agent's.
func (s *Session) Append(path string, data []byte) {
	_ = os.MkdirAll(filepath.Dir(path), 0o700) // opening reports it
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err == nil {
		_, err = file.Write(data)
		file.Close()
	}
	s.Err = cmp.Or(s.Err, err)
}

// Merge returns the fields of all the objects as JSON. A nil value drops a field.
func Merge(objects ...Object) []byte {
	merged := Object{}
	for _, object := range objects {
		maps.Copy(merged, object)
	}
	maps.DeleteFunc(merged, func(_ string, value any) bool { return value == nil })
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(merged) // dialects pass plain values
	return bytes.TrimSpace(out.Bytes())
}

// Find returns the path and content of the first file that matches a pattern, or "".
func Find(pattern ...string) (path string, data []byte) {
	paths, _ := filepath.Glob(filepath.Join(pattern...))
	for _, path := range paths {
		if data, err := os.ReadFile(path); err == nil {
			return path, data
		}
	}
	return "", nil
}

// Remember adds a message of the session's past, unless it is empty.
func (s *Session) Remember(role, text string) {
	if moment, ok := map[string]Moment{"user": Prompted, "assistant": Said}[role]; ok && text != "" {
		s.Past = append(s.Past, Line{Moment: moment, Text: text})
	}
}
