package codex

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/text/jsonl"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

var (
	permissionsNotice = lazy.Regexp(`^• Permission selection requested: (.*\S)`)
	modelNotice       = lazy.Regexp(`^• Model changed to (\S+)(?: (minimal|low|medium|high|xhigh|max|ultra))?`)
)

func resuming() agent.Resuming {
	return agent.Resuming{
		HasLeft:    hasLeftSession,
		Transcript: findRollout, Line: readSettings, Notices: readNotices, Picks: picks,
		WorkMode: readWorkMode, PlanCommand: "/plan",
	}
}

func picks(arg agent.Arg) (picked agent.SessionSettings) {
	switch key, value := readOverride(arg); key {
	case "model":
		picked.Model, _ = value.(string)
	case effortKey:
		picked.Effort, _ = value.(string)
	default:
		picked.Model = agent.Args{arg}.Last(modelFlags)
	}
	return picked
}

// findRollout returns the newest of a session's rollouts. It has several after a rewind.
func findRollout(home, session string) (path string) {
	var newest time.Time
	_ = filepath.WalkDir(filepath.Join(home, "sessions")+"/", func(file string, entry os.DirEntry, err error) error {
		if source, _ := identifyRollout(file); err != nil || source.Session != session {
			return nil //nolint:nilerr // The other folders may still hold it.
		}
		if info, err := entry.Info(); err == nil && info.ModTime().After(newest) {
			newest = info.ModTime()
			path = file
		}
		return nil
	})
	return path
}

// readSettings reads the settings of a turn, or those that were applied between turns.
func readSettings(line []byte) (settings agent.SessionSettings, at time.Time) {
	at = jsonl.Time(gjson.GetBytes(line, "timestamp"))
	var given gjson.Result
	switch gjson.GetBytes(line, "type").Str {
	case "turn_context":
		given = gjson.GetBytes(line, "payload")
	case "event_msg":
		given = gjson.GetBytes(line, "payload.thread_settings")
	}
	// A switch in plan mode changes only this one.
	modeEffort := given.Get("collaboration_mode.settings.reasoning_effort").Str
	settings = agent.SessionSettings{
		Model:    given.Get("model").Str,
		Effort:   cmp.Or(modeEffort, given.Get("effort").Str, given.Get("reasoning_effort").Str),
		Mode:     sandboxOf(given),
		Reviewer: given.Get("approvals_reviewer").Str,
		WorkMode: given.Get("collaboration_mode.mode").Str,
		Cwd:      given.Get("cwd").Str,
	}
	// Codex no longer takes the policies of its older versions.
	if policy := given.Get("approval_policy").Str; policy == neverAsks || policy == asksOnRequest {
		settings.Approval = policy
	}
	return settings, at
}

func sandboxOf(given gjson.Result) string {
	profile := given.Get("permission_profile")
	named := given.Get("sandbox_policy.type").Str
	id := given.Get("active_permission_profile.id").Str
	switch {
	case named == fullAccess || profile.Get("type").Str == "disabled":
		return fullAccess
	case id != "" && !strings.HasPrefix(id, ":"):
		return profilePrefix + id
	case named == readOnly || named == workspaceWrite:
		return named
	case profile.Get("file_system.type").Str != "restricted":
		return ""
	case profile.Get(`file_system.entries.#(access=="write")`).Exists():
		return workspaceWrite
	}
	return readOnly
}

// readNotices reads what /permissions and /model have said.
func readNotices(screen string) (last agent.SessionSettings) {
	choices := map[string]agent.SessionSettings{
		"Read Only":        {Mode: readOnly, Approval: asksOnRequest, Reviewer: personReviews},
		"Ask for approval": {Mode: workspaceWrite, Approval: asksOnRequest, Reviewer: personReviews},
		"Approve for me":   {Mode: workspaceWrite, Approval: asksOnRequest, Reviewer: modelReviews},
		"Full Access":      {Mode: fullAccess, Approval: neverAsks},
	}
	for line := range strings.Lines(screen) {
		if notice := permissionsNotice().FindStringSubmatch(line); notice != nil {
			last = choices[notice[1]].Over(last)
		}
		if notice := modelNotice().FindStringSubmatch(line); notice != nil {
			last = agent.SessionSettings{Model: notice[1], Effort: notice[2]}.Over(last)
		}
	}
	last.WorkMode = readWorkMode(screen)
	return last
}

// readWorkMode reads the footer's last row. Only with its usual hints does no word on a mode mean the default one.
func readWorkMode(screen string) string {
	screen = strings.TrimSpace(screen)
	foot := screen[strings.LastIndex(screen, "\n")+1:]
	switch {
	case strings.Contains(foot, "Plan mode"):
		return agent.Planning
	case strings.Contains(foot, "? for shortcuts"):
		return agent.Acting
	}
	return ""
}
