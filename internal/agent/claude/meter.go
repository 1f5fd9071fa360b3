package claude

import (
	_ "embed"
	"encoding/json"
	"math"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
)

// meterEvent names the payloads of meter.js.
const meterEvent = "HailmuxMeter"

// meterSource is a module for hailmux's plugin. No hook of a command is told the
// session's cost. A status line is, but one of ours would hide the user's own,
// and take the hints out of the footer of a user who has none.
//
//go:embed meter.js
var meterSource string

// meter returns that module for a hook command.
func meter(hook []string) string {
	argv, _ := json.Marshal(hook) // Strings always encode.
	return strings.Replace(meterSource, "HOOK_ARGV", string(argv), 1)
}

func readMeter(h *agent.Hook, payload gjson.Result) {
	h.Event = agent.HookMeter
	h.Window = int(payload.Get("window").Int())
	if cost := payload.Get("cost_usd"); cost.Type == gjson.Number && cost.Num >= 0 && !math.IsInf(cost.Num, 0) {
		h.CostUSD = &cost.Num
	}
}
