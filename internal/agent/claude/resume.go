package claude

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/text/jsonl"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

var effortNotice = lazy.Regexp(`^<local-command-stdout>Set effort level to (low|medium|high|xhigh|max)\b`)

func resuming() agent.Resuming {
	return agent.Resuming{Transcript: findTranscript, Line: readSettings, StandsFor: standsFor, MovesProcess: true}
}

// readSettings leaves the model out. A transcript has the name that the provider
// answered with, which need not be one that can be asked for.
func readSettings(line []byte) (settings agent.SessionSettings, at time.Time) {
	record := gjson.ParseBytes(line)
	if record.Get("isSidechain").Bool() {
		return settings, at
	}
	settings.Mode = record.Get("permissionMode").Str
	if notice := effortNotice().FindStringSubmatch(record.Get("message.content").Str); notice != nil {
		settings.Effort = notice[1]
	}
	return settings, jsonl.Time(record.Get("timestamp"))
}

// standsFor is true with no model asked for, since Claude Code then resumes with
// the session's own. An alias is part of its model's name, except one that picks by itself.
func standsFor(asked, reported string) bool {
	alias, _, _ := strings.Cut(asked, "[")
	return strings.Contains(reported, alias) || agent.Names("opusplan default best").Has(alias)
}
