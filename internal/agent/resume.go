package agent

import (
	"cmp"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/sys/bounded"
	"github.com/hailmux/hailmux/internal/text/jsonl"
)

// The values of [SessionSettings.WorkMode].
const (
	Planning = "plan"
	Acting   = "default"
)

// SessionSettings is what a person can change within a session, spelled as the
// agent's flags take it. What is not known is empty. The json tags are a stored format.
type SessionSettings struct {
	Model  string `json:"model,omitempty"`
	Effort string `json:"effort,omitempty"`
	// Mode is the permission mode. An agent with a sandbox names that here, and
	// has Approval for when it asks and Reviewer for who answers.
	Mode     string `json:"mode,omitempty"`
	Approval string `json:"approval,omitempty"`
	Reviewer string `json:"reviewer,omitempty"`
	// WorkMode is [Planning] or [Acting], for an agent whose plan mode is no permission mode.
	WorkMode string `json:"workMode,omitempty"`
	// Cwd is the session's folder, where the agent says so. It is stored with the launch.
	Cwd string `json:"-"`
}

// Over returns s, with what it does not know taken from earlier settings.
func (s SessionSettings) Over(earlier SessionSettings) SessionSettings {
	s.Model = cmp.Or(s.Model, earlier.Model)
	s.Effort = cmp.Or(s.Effort, earlier.Effort)
	s.WorkMode = cmp.Or(s.WorkMode, earlier.WorkMode)
	s.Cwd = cmp.Or(s.Cwd, earlier.Cwd)
	if s.Mode == "" {
		s.Mode = earlier.Mode
		s.Approval = earlier.Approval
		s.Reviewer = earlier.Reviewer
	}
	return s
}

// WithoutMode returns s with no word on permissions.
func (s SessionSettings) WithoutMode() SessionSettings {
	return SessionSettings{Model: s.Model, Effort: s.Effort, WorkMode: s.WorkMode, Cwd: s.Cwd}
}

// Resuming says how to learn the settings that a session had last. All of it is optional.
type Resuming struct {
	// Transcript returns the path of a session's transcript in an agent's home, or "".
	Transcript func(home, session string) string
	// Line reads what one line of that says of the settings, and when, if it has a time.
	Line func(line []byte) (SessionSettings, time.Time)
	// Notices reads them from the screen of a session that has had no prompt, and so has no transcript.
	Notices func(screen string) SessionSettings
	// StandsFor reports whether a session that is resumed with the model asked,
	// which may be an alias or empty, gets the one reported. Without it, they must be equal.
	StandsFor func(asked, reported string) bool
	// Picks reads the model or the effort that an argument names, where [Flags] cannot tell.
	Picks func(Arg) SessionSettings
	// WorkMode reads that setting from the screen, or returns "". PlanCommand enters
	// plan mode, for an agent that keeps it on a resume but has no flag to begin in it.
	WorkMode    func(screen string) string
	PlanCommand string
	// HasLeft reports whether a process has opened another session since it last wrote
	// that one's transcript. It is for an agent whose hooks name a session only with its first prompt.
	HasLeft func(pid int, session, transcript string) bool
	// MovesProcess is true if the agent's process changes folder with its session.
	MovesProcess bool
}

// FindTranscript returns the path of a session's transcript, or "".
func (a *Agent) FindTranscript(env []string, session string) string {
	if a.Resuming.Transcript == nil || session == "" {
		return ""
	}
	return a.Resuming.Transcript(a.Home(env), session)
}

// KeepsModel reports whether asking for one model again gives the one that the agent reports.
func (a *Agent) KeepsModel(asked, reported string) bool {
	return asked == reported || a.Resuming.StandsFor != nil && a.Resuming.StandsFor(asked, reported)
}

// ChoosesMode reports whether these arguments pick a permission mode.
func (a *Agent) ChoosesMode(words []string) bool {
	chooses := a.Program.Permissions.Chooses
	return chooses != nil && slices.ContainsFunc(a.Program.Parse(words), chooses)
}

func (a *Agent) picks(arg Arg) SessionSettings {
	if a.Resuming.Picks != nil {
		return a.Resuming.Picks(arg)
	}
	return SessionSettings{Model: Args{arg}.Last(a.Program.Flags.Model), Effort: Args{arg}.Last(a.Program.Flags.Effort)}
}

// Picked returns the model and the effort that these arguments name.
func (a *Agent) Picked(words []string) (picked SessionSettings) {
	for _, arg := range a.Program.Parse(words) {
		picked = a.picks(arg).Over(picked)
	}
	return picked
}

// SettingsSince returns the settings that a transcript has last recorded after
// a time. It reads back from the end, and a file that cannot be read says nothing.
func (a *Agent) SettingsSince(transcript string, since time.Time) (last SessionSettings) {
	if a.Resuming.Line == nil {
		return last
	}
	file, size, err := bounded.Open(transcript)
	if err != nil {
		return last
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || info.ModTime().Before(since) {
		return last
	}

	since = since.Truncate(time.Millisecond)
	_ = new(jsonl.Scanner).Backward(file, 0, size, func(line jsonl.Line) bool {
		if line.Fault() != "" {
			return true
		}
		settings, at := a.Resuming.Line(line.Bytes)
		if !at.IsZero() && at.Before(since) {
			return false
		}
		last = last.Over(settings)
		// A line that names the model gives all the settings.
		return last.Model == ""
	})
	return last
}
