package panes

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/sys/atomicfile"
)

const (
	checkpointVersion = 1
	checkpointEvery   = 5 * time.Second
	afterOutput       = 300 * time.Millisecond
	saveDelay         = 20 * time.Millisecond
)

// checkpointer stores a pane's screen. Only output arms its timers.
type checkpointer struct {
	noticed atomic.Bool // there is output that nobody has looked at
	due     atomic.Bool // a checkpoint is on its way
	saving  atomic.Bool // the record is about to be saved
	last    atomic.Int64
	writing sync.Mutex
}

// checkpointHeader is the first line of a checkpoint; a snapshot follows it.
type checkpointHeader struct {
	Version int    `json:"version"`
	Process int    `json:"process"`
	Cols    int    `json:"cols"`
	Rows    int    `json:"rows"`
	Unsent  []byte `json:"unsent,omitempty"`
}

// checkpointTurn lets one pane at a time hold a whole snapshot in memory.
var checkpointTurn sync.Mutex

func (p *pane) sawOutput() {
	c := &p.screen
	if c.noticed.Load() || c.noticed.Swap(true) {
		return
	}
	time.AfterFunc(afterOutput, func() {
		c.noticed.Store(false)
		if p.life.Err() != nil {
			return
		}
		if p.record().Recipe.isShell() {
			p.followFolder()
		}
		if !c.due.Swap(true) {
			time.AfterFunc(time.Until(time.Unix(0, c.last.Load()).Add(checkpointEvery)), func() {
				c.last.Store(time.Now().UnixNano())
				c.due.Store(false)
				p.checkpoint()
			})
		}
	})
}

// saveSoon is save for a change that a program can make thousands of times a second.
func (p *pane) saveSoon() {
	if !p.screen.saving.Swap(true) {
		time.AfterFunc(saveDelay, func() {
			p.screen.saving.Store(false)
			p.save()
		})
	}
}

func (p *pane) checkpointPath() string { return p.m.path("screens", p.id) }

func (p *pane) checkpoint() {
	checkpointTurn.Lock()
	defer checkpointTurn.Unlock()
	if !p.m.isLeaving() {
		_ = p.writeCheckpoint(nil)
	}
}

// writeCheckpoint stores the screen, with the input that its program has not read.
func (p *pane) writeCheckpoint(unsent []byte) (err error) {
	p.screen.writing.Lock()
	defer p.screen.writing.Unlock()
	if p.life.Err() != nil {
		return nil
	}
	// This runs on a timer, where nothing else would keep an emulator's fault from the server.
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("panic in a pane's emulator", "pane", p.id, "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("the screen of %s cannot be read: %v", p.id, cause)
		}
	}()
	snapshot := p.term.Snapshot()
	header, err := json.Marshal(checkpointHeader{checkpointVersion, p.record().Process.PID, snapshot.Cols, snapshot.Rows, unsent})
	if err == nil {
		err = atomicfile.WriteUnsynced(p.checkpointPath(), append(header, '\n'), snapshot.Data)
	}
	p.m.saving("screens")(err)
	return err
}

// loadCheckpoint restores the screen of the pane's process, and returns the input that it had not read.
func (p *pane) loadCheckpoint() (unsent []byte) {
	data, _ := os.ReadFile(p.checkpointPath())
	line, snapshot, _ := bytes.Cut(data, []byte("\n"))
	var header checkpointHeader
	rec := p.record()
	if json.Unmarshal(line, &header) != nil || header.Version != checkpointVersion || header.Process != rec.Process.PID {
		return nil
	}
	p.term.Apply(engine.Update{Snapshot: true, Cols: header.Cols, Rows: header.Rows, Data: snapshot})
	p.term.Resize(rec.Cols, rec.Rows)
	return header.Unsent
}

func (p *pane) dropCheckpoint() {
	p.screen.writing.Lock()
	defer p.screen.writing.Unlock()
	_ = os.Remove(p.checkpointPath())
}
