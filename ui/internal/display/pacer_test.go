package display

import (
	"testing"
	"time"
)

// flood offers a large frame each millisecond, and counts those that are drawn.
func flood(p *pacer, start time.Time, length time.Duration, answer bool) (frames int) {
	for at := time.Duration(0); at < length; at += time.Millisecond {
		if p.admit(start.Add(at)) == 0 {
			frames++
			if p.addProbe(make([]byte, 2*probeBytes)); answer {
				p.answered()
			}
		}
	}
	return frames
}

func TestAFloodIsDrawnAboutSixtyTimesASecond(t *testing.T) {
	for _, answers := range []bool{true, false} {
		if frames := flood(&pacer{}, time.Now(), time.Second, answers); frames < 60 || frames > 70 {
			t.Errorf("terminal answers: %v; %d frames", answers, frames)
		}
	}
}

func TestFramesWaitForATerminalThatIsBehind(t *testing.T) {
	p, start := &pacer{answers: true}, time.Now()
	if frames := flood(p, start, time.Second, false); frames != maxUnanswered {
		t.Errorf("%d frames went out unread", frames)
	}
	p.answered()
	if frames := flood(p, start.Add(time.Second), time.Second, false); frames != 1 {
		t.Errorf("one answer let %d frames out", frames)
	}
	if frames := flood(p, time.Now().Add(probeTimeout), time.Second, false); frames < 60 {
		t.Errorf("%d frames after the answers were lost", frames)
	}
}

func TestASlowTerminalThatKeepsAnsweringIsNotGivenUpOn(t *testing.T) {
	p := &pacer{answers: true, unanswered: maxUnansweredUrgent, lastProbeNews: time.Now().Add(-probeTimeout)}
	if p.answered(); p.admit(time.Now()) == 0 {
		t.Error("a frame joined the backlog")
	}
}
