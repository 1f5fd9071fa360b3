package main

import (
	"os"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/agent/hookrelay"
)

// hookLimit is within the three seconds that an agent allows a hook.
const hookLimit = 2 * time.Second

// hook runs inside an agent's turn, so it goes around the command tree. It
// prints nothing and exits 0 whatever happens: exit 2 would block the agent.
func hook(args []string) {
	defer func() { _ = recover() }()
	time.AfterFunc(hookLimit, func() { os.Exit(0) })
	hookrelay.Send(agents, append(args, "")[0], slices.Contains(args, hookrelay.InstalledFlag), os.Stdin)
}
