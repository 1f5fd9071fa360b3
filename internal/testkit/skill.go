package testkit

import (
	"fmt"
	"strings"
)

// SkillScript writes the examples of `hailmux skill` as one script that stops at
// the first failure, and returns its path. It finds hailmux as the guide says.
func (h *Home) SkillScript() string {
	h.t.Helper()
	guide := h.Run("skill")
	const fallback = `"$HAILMUX_STATE/bin/hailmux"`
	blocks := strings.Split(guide, "```sh\n")[1:]
	if len(blocks) == 0 || !strings.Contains(guide, fallback) {
		h.t.Fatalf("the guide lacks its examples or the path of hailmux:\n%s", guide)
	}
	script := fmt.Sprintf("set -e\nexec 2>&1\ncommand -v hailmux >/dev/null || hailmux() { %s \"$@\"; }\n", fallback)
	for _, block := range blocks {
		example, _, _ := strings.Cut(block, "```")
		script += "{\n" + example + "} >>~/examples.out\n"
	}
	return h.Write("~/examples.sh", script+"echo followed the guide\n")
}

// AsAgent has the agent in a pane run a command, allows that if it asks, and returns the agent's answer.
func (h *Home) AsAgent(pane, command string) string {
	h.t.Helper()
	const atQuestion = 3
	if h.Try("send", pane, "[run "+command+" 2>&1]", "--wait").Code == atQuestion {
		h.Run("answer", pane, "allow")
	}
	return h.Run("result", pane, "--wait")
}
