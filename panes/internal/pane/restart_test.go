package pane

import (
	"errors"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/agent/builtin"
	"github.com/hailmux/hailmux/internal/api"
)

func TestALineOfOurOwnAfterHalfATitleDoesNotStopTheLoop(t *testing.T) {
	p := load(t, newShared(t), "")
	p.output.reader.Store(readerFor(builtin.Agents().Named("claude")))
	p.Terminal.Write([]byte("\x1b]0;✳ half a title"))
	said := make(chan struct{})
	go func() {
		p.do(func() { p.failToStart(errors.New("no such folder")) })
		close(said)
	}()
	select {
	case <-said:
	case <-time.After(5 * time.Second):
		t.Fatal("the loop waits for itself")
	}
}

func TestAPaneWhoseRecordHasNoConversationKeepsItsJournal(t *testing.T) {
	shared := newShared(t)
	first := load(t, shared, "")
	first.do(func() { _, _, _ = first.talk.Send(api.SendParams{Text: "hi"}, first.now) })
	first.flush()
	if queued := load(t, shared, "").Snapshot().Info.Queued; queued != 1 {
		t.Errorf("%d prompts are queued", queued)
	}
}
