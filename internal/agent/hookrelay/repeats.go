package hookrelay

import (
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
)

// InstalledFlag marks the hook command that stands in an agent's own settings.
const InstalledFlag = "--installed"

// maxMarks is enough for the latest 64 hooks. Each leaves two marks: its time,
// and a digest of what it says.
const maxMarks = 128

// Note adds a hook to the marks that a pane keeps, and reports whether it is news.
//
// It is not if it was delivered before, or if it is the twin of one that was:
// an agent with both the launch's hooks and installed ones gives each payload
// to both. Each cancels only one of the other kind, since an agent may well
// send the same payload again.
func Note(marks []int64, hook api.HookParams) (next []int64, news bool) {
	stamp := hook.Time.UnixNano()
	if slices.Contains(marks, stamp) {
		return marks, false
	}
	latest := marks[max(0, len(marks)-maxMarks):]
	next = append(slices.Clone(latest), stamp)
	if twin := slices.Index(next, digest(hook, !hook.Installed)); twin >= 0 {
		return slices.Delete(next, twin, twin+1), false
	}
	return append(next, digest(hook, hook.Installed)), true
}

// digest identifies a payload from one agent process by one kind of hook. Marks
// are stored, so its formula is part of the state folder's format.
func digest(hook api.HookParams, installed bool) int64 {
	var agentPID int
	if i := slices.IndexFunc(hook.Ancestors, isAgent); i >= 0 {
		agentPID = hook.Ancestors[i].PID
	}
	sum := fnv.New64a()
	fmt.Fprintln(sum, installed, agentPID, hook.Payload)
	return int64(sum.Sum64())
}
