package observe

import (
	"os"
	"time"

	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/text/jsonl"
)

const (
	usageTail = 4 << 20
	// An agent may write a turn's last response a moment after the turn has ended.
	usageDelay = 500 * time.Millisecond
)

// readUsage tells the fold the size of the conversation after a turn.
func (o *Observer) readUsage(session, transcript string) {
	defer survive()
	tokens := lastTokens(o.config.Adapter, transcript)
	o.do(func(now time.Time) {
		if tokens > 0 && o.tracker.fold.Status().Session == session {
			o.tracker.apply(hookstore.Usage(tokens), now)
		}
	})
}

// lastTokens is what the transcript's last response used, or 0 if it does not say.
func lastTokens(parser *agent.Agent, path string) (tokens int) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return 0
	}
	file, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	_ = new(jsonl.Scanner).Backward(file, max(0, info.Size()-usageTail), info.Size(), func(line jsonl.Line) bool {
		if line.Fault() != "" {
			return true
		}
		if record, _ := parser.ParseRecord(string(line.Bytes)); !record.Sidechain {
			used := record.Tokens
			tokens = int(used.Input + used.CacheRead + used.CacheWrite + used.Output)
		}
		return tokens == 0
	})
	return tokens
}
