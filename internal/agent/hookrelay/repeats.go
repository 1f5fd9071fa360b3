package hookrelay

import (
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
)

// InstalledFlag marks the hook command that stands in an agent's own settings.
const InstalledFlag = "--installed"

// remembered is two marks for each of the latest hooks.
const remembered = 128

// Note adds a hook to the marks that a pane keeps, and reports whether it is news.
//
// It is not if it was delivered before, or if it is the twin of one that was:
// an agent with both the launch's hooks and installed ones gives each payload
// to both. Each cancels only one of the other kind, since an agent may well
// send the same payload again.
func Note(marks []int64, hook api.HookParams) (next []int64, news bool) {
	if slices.Contains(marks, hook.Time.UnixNano()) {
		return marks, false
	}
	next = append(slices.Clone(marks[max(0, len(marks)-remembered):]), hook.Time.UnixNano())
	if twin := slices.Index(next, digest(hook, !hook.Installed)); twin >= 0 {
		return slices.Delete(next, twin, twin+1), false
	}
	return append(next, digest(hook, hook.Installed)), true
}

func digest(hook api.HookParams, installed bool) int64 {
	var pid int
	if i := slices.IndexFunc(hook.Ancestors, func(p api.Process) bool { return p.Agent != "" }); i >= 0 {
		pid = hook.Ancestors[i].PID
	}
	sum := fnv.New64a()
	fmt.Fprintln(sum, installed, pid, hook.Payload)
	return int64(sum.Sum64())
}
