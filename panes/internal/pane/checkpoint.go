package pane

import "time"

const (
	// checkpointDelay lets a burst of output end first, since it would soon outdate the checkpoint.
	checkpointDelay = 700 * time.Millisecond
	// After a checkpoint, the next one waits checkpointPauseFactor times as long as
	// it took, and maxCheckpointPause at most.
	checkpointPauseFactor = 50
	maxCheckpointPause    = 5 * time.Second
	// Output that goes floodLaps times round the log while a checkpoint waits is a flood. That
	// would outrun the checkpoint at once, and taking one holds up the keys in other panes.
	floodLaps = 2
)

// needsCheckpoint reports whether a screen that has changed must be stored whole.
// Mostly the log of its output is enough, but an older binary reads no log.
func (p *Pane) needsCheckpoint() bool {
	return p.now.Before(p.shared.OldFormatUntil) || p.Terminal.NeedsCheckpoint()
}

func (p *Pane) checkpointSoon() {
	if !p.checkpointAt.IsZero() || !p.needsCheckpoint() {
		return
	}
	p.floodLap = p.Terminal.LogLaps() + floodLaps
	p.checkpointAt = p.now.Add(checkpointDelay)
	if p.checkpointAt.Before(p.checkpointsPauseUntil) {
		p.checkpointAt = p.checkpointsPauseUntil
	}
}

func (p *Pane) checkpoint() {
	isFlooding := p.floodLap > 0 && p.Terminal.LogLaps() >= p.floodLap
	p.checkpointAt = time.Time{}
	p.floodLap = 0
	if isFlooding {
		p.checkpointSoon()
		return
	}
	if !p.needsCheckpoint() { // The last one was still being written when this one was planned.
		return
	}
	began := p.now
	p.checkpointsPauseUntil = began.Add(maxCheckpointPause)
	pid := p.record.Process.PID
	go func() {
		if p.shared.Screens.Write(p.active, p.ID, pid, p.Terminal, nil) == nil { // a failure is a warning
			p.do(func() { p.checkpointed(began) })
		}
	}()
}

func (p *Pane) checkpointed(began time.Time) {
	took := p.now.Sub(began)
	p.checkpointsPauseUntil = began.Add(min(took*checkpointPauseFactor, maxCheckpointPause))
	if !p.checkpointAt.IsZero() {
		p.checkpointAt = p.checkpointsPauseUntil
	}
}
