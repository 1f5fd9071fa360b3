package main

import (
	"errors"
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
)

func TestAClosedPipeHidesNoFailureInAReport(t *testing.T) {
	closed := fmt.Errorf("write: %w", syscall.EPIPE)
	if code := report(exitAfterReport(true, closed), false); code != output.ExitFailure {
		t.Errorf("a failure exits %d", code)
	}
	if code := report(exitAfterReport(false, closed), false); code != 0 {
		t.Errorf("a success exits %d", code)
	}
	if err := exitAfterReport(false, syscall.ENOSPC); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("a report that could not be written gives %v", err)
	}
}

func TestResumingTheQueueIsAdvisedOnlyWhereItHelps(t *testing.T) {
	for heldBy, helps := range map[api.NullString]bool{
		api.HeldByError: true, api.HeldByInterrupt: true,
		api.HeldByLanding: false, api.HeldByQuestion: false, api.HeldByDraft: false, api.HeldByScreen: false, api.HeldByDisk: false,
		api.HeldByMode: false, api.HeldByMaxWorking: false, api.HeldByTime: false, api.HeldByExit: false,
	} {
		why := turnExit("p1", api.Turn{ID: "t1", State: api.TurnQueued, HeldBy: heldBy}).Error()
		if strings.Contains(why, "queue p1 resume") != helps {
			t.Errorf("held by %s: %s", heldBy, why)
		}
	}
}
