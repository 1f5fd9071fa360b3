package panes

import (
	"context"

	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

// callingPane returns the id of the pane in which a call's process runs, or "".
// It goes by the processes, since an environment can be copied or made up.
func (m *Manager) callingPane(ctx context.Context) string {
	caller := rpc.PeerOf(ctx).PID
	if caller == 0 {
		return ""
	}
	running := map[int]string{}
	for _, p := range m.all() {
		if pid := p.Snapshot().Info.PID; pid != nil {
			running[*pid] = p.ID
		}
	}
	// A pane's process leads a session, in which a process stays when its parent has gone.
	for _, ancestor := range proc.Ancestors(caller) {
		if id, found := running[ancestor.Session]; found {
			return id
		}
	}
	return ""
}
