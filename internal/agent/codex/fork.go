package codex

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/text/jsonshape"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// appServerFlags are those of the user's flags that the app server takes.
const appServerFlags = "-c --config --enable --disable"

// forkRequest is the id of the request whose answer counts.
const forkRequest = 2

// forkBeforeTurn asks Codex's app server, since `codex fork` takes only whole sessions.
func forkBeforeTurn(a *agent.Agent, l agent.Launch, args agent.Args, ask agent.Asker, talk agent.Talker) (string, error) {
	flags := onlyFlags(args, appServerFlags)
	// The fork would start the MCP servers. If they cannot be listed, it only takes longer.
	if off, err := (inspector{ask: ask}).serversOff(flags); err == nil && len(off) > 0 {
		flags = override(flags, serversKey, off)
	}
	answer, err := talk(forkRequests(forkParams(a.Home(l.Env), l, args)), answersFork, append(flags.Words(), "app-server")...)
	if err != nil {
		return "", err
	}
	session := gjson.GetBytes(answer, "result.thread.id").Str
	if session == "" {
		return "", errors.New(cmp.Or(plain.Line(gjson.GetBytes(answer, "error.message").Str), "its answer names no session"))
	}
	return session, nil
}

func forkParams(home string, l agent.Launch, args agent.Args) table {
	params := table{
		"threadId": l.Resume, "beforeTurnId": l.Cut, "cwd": l.Cwd, "excludeTurns": true,
		"deferGoalContinuation": true, // Otherwise a session with a goal would set to work at once.
	}
	if l.Model != "" {
		params["model"] = l.Model
	}
	// A session can never change its provider, and the app server lacks these flags for choosing one.
	provider := readHeader(findRollout(home, l.Resume)).Get("model_provider").Str
	if provider != "" && args.Has(profileFlags+" --oss") {
		params["modelProvider"] = provider
	}
	if profile := args.Last(profileFlags); profile != "" {
		if providers := readConfig(profileFile(home, profile)).Providers; providers != nil {
			params["config"] = table{"model_providers": providers}
		}
	}
	return params
}

func forkRequests(fork table) string {
	hello := table{
		"clientInfo":   table{"name": "hailmux", "version": "1"},
		"capabilities": table{"experimentalApi": true}, // for beforeTurnId
	}
	var lines strings.Builder
	for _, request := range []table{
		{"id": 1, "method": "initialize", "params": hello},
		{"method": "initialized"},
		{"id": forkRequest, "method": "thread/fork", "params": fork},
	} {
		_ = json.NewEncoder(&lines).Encode(request) // Plain data always encodes.
	}
	return lines.String()
}

// answersFork passes over the server's own requests, which have ids too.
func answersFork(line []byte) bool {
	return jsonshape.Check(line) == nil && gjson.GetBytes(line, "id").Int() == forkRequest && !gjson.GetBytes(line, "method").Exists()
}
