package codebuddy

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/jsonl"
)

// readMark reads what a line of a transcript says of its turn. CodeBuddy gives
// turns no id and no closing record.
func readMark(text string) agent.Mark {
	line := gjson.Parse(text)
	switch {
	case line.Get("type").Str != "message":
		return agent.Mark{}
	case line.Get("role").Str == "user":
		return userMark(line)
	}
	return assistantMark(line)
}

func userMark(line gjson.Result) agent.Mark {
	provider := line.Get("providerData")
	switch {
	case provider.Get("agent").Str == "compact":
		typed := line.Get("content.0.providerData.content").Str
		if strings.HasPrefix(typed, "/compact") {
			return agent.Mark{Begins: true, Prompts: []string{typed}}
		}
		return agent.Mark{Skip: true}
	case provider.Get("skipRun").Bool() || provider.Get("isCompactInternal").Bool():
		return agent.Mark{Skip: true}
	case provider.Get("isMeta").Bool():
		return agent.Mark{Begins: strings.HasPrefix(jsonl.Text(line.Get("content")), "<task-notification>")}
	}
	return agent.Mark{Begins: true}
}

func assistantMark(line gjson.Result) agent.Mark {
	provider := line.Get("providerData")
	failure := provider.Get("error.message").Str
	switch {
	case provider.Get("isPartialAborted").Bool() || failure == "Interrupted by user":
		return agent.Mark{Outcome: api.TurnInterrupted}
	case failure != "":
		return agent.Mark{Outcome: api.TurnFailed, Failure: agent.NewFailure(failure), Limit: usageLimit(provider.Get("error.code").Int())}
	case provider.Get("compactType").Str == "user-command":
		return agent.Mark{Outcome: api.TurnDone}
	case provider.Get("agent").Str == "compact" || provider.Get("skipRun").Bool():
		return agent.Mark{Skip: true}
	case line.Get("message.usage").Exists():
		// Only the last item of a response has its usage, so no tool call follows.
		return agent.Mark{Outcome: api.TurnDone}
	}
	return agent.Mark{}
}

// usageLimit knows the codes of a quota that is used up. None comes with a time.
func usageLimit(code int64) *agent.UsageLimit {
	if slices.Contains([]int64{14001, 14012, 14013, 14014, 14018}, code) {
		return &agent.UsageLimit{}
	}
	return nil
}
