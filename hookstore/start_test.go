package hookstore

import (
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

func TestWorkThatIsReportedBeforeAnyPromptIsNoTurn(t *testing.T) {
	s := newStory(t).then(box, report(api.StateIdle), report(api.StateWorking)).wait(10 * time.Second).is(api.StateIdle)
	if s.Status().Ready {
		t.Error("a prompt would be typed while it starts")
	}
	if s.then(report(api.StateIdle)).wait(time.Second).is(api.StateIdle); !s.Status().Ready || !s.known.LastEndAt.IsZero() {
		t.Errorf("ready is %t, and a turn ended at %v", s.Status().Ready, s.known.LastEndAt)
	}
}

func TestAPromptAmongTheArgumentsIsWorkOnceTheScreenShowsIt(t *testing.T) {
	newStory(t).then(box, report(api.StateIdle), report(api.StateWorking), busy).is(api.StateWorking)
}
