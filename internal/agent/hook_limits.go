package agent

import (
	"errors"
	"fmt"

	"github.com/hailmux/hailmux/internal/text/jsonshape"
)

const (
	// MaxHook is the size of the largest payload that is read.
	MaxHook = 10 << 20
	// maxHookName bounds each id, name and path, since a pane keeps many of them.
	maxHookName = 4 << 10
	// MaxHookItems is how many questions of a dialog are read, and how many options of each.
	MaxHookItems = 100
	// maxRunningSubagents is how many of those that a hook lists are followed.
	maxRunningSubagents = 1000
)

// HookTooLarge is the error for a payload of a size past [MaxHook].
func HookTooLarge(size int64) error {
	return fmt.Errorf("the payload has %d bytes, and the limit is %d MiB", size, MaxHook>>20)
}

// checkPayload comes before any parser sees a payload.
func checkPayload(payload []byte) error {
	if len(payload) > MaxHook {
		return HookTooLarge(int64(len(payload)))
	}
	if err := jsonshape.Check(payload); err != nil {
		return fmt.Errorf("the payload is %w", err)
	}
	return nil
}

func (h Hook) checkNames() error {
	names := []string{h.Name, h.Session, h.Transcript, h.Model, h.Mode, h.Turn, h.Subagent, h.Chosen, h.Folder, h.Tool.ID, h.Tool.Name}
	if h.Running != nil {
		names = append(names, h.Running.Subagents...)
		for _, task := range h.Running.Tasks {
			names = append(names, task.ID)
		}
	}
	if h.Started != nil {
		names = append(names, h.Started.ID)
	}
	names = append(names, h.Ended...)
	for _, name := range names {
		if len(name) > maxHookName {
			return errors.New("the payload has an id, a name or a path of over 4 KiB")
		}
	}
	return nil
}
