package claude

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/jsonl"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

var pasteTag = lazy.Regexp(`\n{0,2}<pasted_content id="\w+">\n|\n</pasted_content id="\w+">\n?`)

// withoutPasteTags returns a prompt as it was pasted, without the tags that
// Claude Code puts around a long paste.
func withoutPasteTags(prompt string) string {
	return pasteTag().ReplaceAllLiteralString(prompt, "")
}

// readMark reads what a line of a transcript says of its turn.
func readMark(text string) agent.Mark {
	line := map[string]gjson.Result{}
	jsonl.Fields(gjson.Parse(text), func(key string, value gjson.Result) { line[key] = value })
	if line["forkedFrom"].Exists() || line["isCompactSummary"].Bool() {
		return agent.Mark{Skip: true}
	}
	switch line["type"].Str {
	case "user":
		return userMark(line)
	case "assistant":
		return assistantMark(line)
	case "attachment":
		return steeringMark(line["attachment"])
	case "system":
		if line["subtype"].Str == "turn_duration" {
			pending := line["pendingBackgroundAgentCount"].Int() + line["pendingWorkflowCount"].Int()
			return agent.Mark{Outcome: api.TurnDone, Delegated: pending > 0}
		}
	}
	return agent.Mark{Skip: true}
}

func userMark(line map[string]gjson.Result) agent.Mark {
	content := line["message"].Get("content")
	if content.Get("0.type").Str == "tool_result" {
		return agent.Mark{Skip: true}
	}
	text := jsonl.Text(content)
	source := line["promptSource"].Str
	mark := agent.Mark{ID: line["promptId"].Str, Queued: source == "queued" || source == "system"}
	switch {
	case source == "typed" || source == "queued":
		// What a person typed is a prompt, whatever it resembles.
		mark.Begins = true
		mark.Prompts = []string{strings.TrimSpace(withoutPasteTags(text))}
	case line["origin"].Get("kind").Str == "auto-continuation":
		// Its hook gives this text as the turn's prompt.
		mark.Begins = true
		mark.Prompts = []string{text}
	case strings.HasPrefix(text, "[Request interrupted by user"):
		return agent.Mark{Outcome: api.TurnInterrupted}
	case strings.HasPrefix(text, "<local-command-caveat>"):
		// It stands before a command that has run, and that the model does not answer.
		mark.Begins = true
		mark.Outcome = api.TurnDone
	case agent.HasAnyPrefix(text, "<local-command-", "<bash-stdout>", "<bash-stderr>"):
	default:
		mark.Begins = source == "system" || !line["isMeta"].Bool()
	}
	return mark
}

func assistantMark(line map[string]gjson.Result) agent.Mark {
	message := line["message"]
	switch {
	case line["isApiErrorMessage"].Bool():
		text := jsonl.Text(message.Get("content"))
		return agent.Mark{Outcome: api.TurnFailed, Failure: failure(line["error"].Str, text), Limit: usageLimit(line)}
	case !recordsTurnEnds(line["version"].Str) && message.Get("stop_reason").Str == "end_turn":
		return agent.Mark{Outcome: api.TurnDone}
	}
	return agent.Mark{}
}

// usageLimit reads the record of a failed request. A passing rate limit has the same cause, but no rejected quota.
func usageLimit(line map[string]gjson.Result) *agent.UsageLimit {
	quota := line["quotaLimits"]
	if line["error"].Str != "rate_limit" || quota.Get("status").Str != "rejected" || !quota.Get("rateLimitType").Exists() {
		return nil
	}
	return &agent.UsageLimit{Until: agent.ResetTime(quota.Get("resetsAt").Int())}
}

// recordsTurnEnds reports whether a version closes each turn with a record. That
// is better than the model's stop, which a Stop hook can overrule.
func recordsTurnEnds(version string) bool { return !agent.ReadVersion(version).Before("2.1.191") }

// steeringMark reads a prompt that was taken in the middle of a turn.
func steeringMark(attachment gjson.Result) agent.Mark {
	if attachment.Get("type").Str != "queued_command" {
		return agent.Mark{Skip: true}
	}
	prompt := jsonl.Text(attachment.Get("prompt"))
	if typed := withoutPasteTags(prompt); typed != prompt {
		return agent.Mark{Prompts: []string{strings.TrimSpace(typed)}}
	}
	return agent.Mark{}
}
