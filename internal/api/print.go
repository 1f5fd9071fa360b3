package api

// LimitPrint holds a run in print mode to the rights of the agent that has started it, as
// [Open] would hold a pane. Its result is nil if no limit applies. Only hailmux's own processes call it.
var LimitPrint = Method[Spec, *PrintLimits]{Name: "pane.limitPrint", Retry: Safe}

// PrintLimits are what such a run must be started with.
type PrintLimits struct {
	Args      []string `json:"args"`
	SafeTools bool     `json:"safeTools"`
	Mode      string   `json:"mode"`
	Approval  string   `json:"approval"`
	Reviewer  string   `json:"reviewer"`
	Warning   string   `json:"warning,omitempty"`
}
