package display

import (
	"fmt"
	"image"
	"maps"
	"runtime/debug"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/engine"
)

const (
	// echoFrames is how many changes after a key skip the pacer. A program may
	// answer one key with several writes.
	echoFrames = 3
	// maxEmitted is how much may wait for a stalled terminal before more is dropped.
	maxEmitted = 1 << 20
)

// device is the terminal's descriptor; see attach.Device.
type device interface {
	ReadWithin(p []byte, limit time.Duration) (int, error)
	TryWrite(p []byte) (int, error)
	AwaitRoom() error
	Stop()
}

// compositor decides when to draw. It has no loop: whoever makes a change
// draws it, or arms the timer. Nothing waits under its lock, and while the
// terminal has not taken one frame no other is made.
type compositor struct {
	device  device
	fail    func(error)
	copied  func(text string) // a pane's program set the clipboard
	flusher sync.WaitGroup

	mu        sync.Mutex // before any screen's lock
	closed    bool
	canvas    *canvas
	painter   painter
	scene     Scene
	mouse     bool
	ports     map[string]*viewport
	rearrange bool   // the scene is not on the canvas yet
	emitted   []byte // for the next frame
	stalled   bool   // the terminal has not taken all of the last frame
	pacer     pacer
	timer     *time.Timer
	armed     bool
}

// locked runs fn under the lock. It may run on a pane's goroutine, where a
// panic must cost only this terminal.
func (c *compositor) locked(fn func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer c.survive()
	if !c.closed {
		fn()
	}
}

func (c *compositor) survive() {
	if cause := recover(); cause != nil {
		c.fail(fmt.Errorf("%w: %v\n%s", ErrPanic, cause, debug.Stack()))
	}
}

// show draws a scene, given its panes' screens.
func (c *compositor) show(scene Scene, screens map[string]*engine.Terminal, mouse bool) {
	c.locked(func() {
		maps.DeleteFunc(c.ports, func(id string, v *viewport) bool {
			if v.screen != screens[id] {
				v.unwatch()
			}
			v.area = image.Rectangle{}
			return v.screen != screens[id]
		})
		for _, pane := range scene.Panes {
			if c.ports[pane.ID] == nil && screens[pane.ID] != nil {
				c.ports[pane.ID] = c.watch(pane.ID, screens[pane.ID])
			}
		}
		c.scene, c.mouse, c.rearrange = scene, mouse, true
		c.place()
		c.drawAll()
	})
}

// place gives each viewport its part of the canvas.
func (c *compositor) place() {
	for _, pane := range c.scene.Panes {
		if v := c.ports[pane.ID]; v != nil {
			v.area = pane.Area.Intersect(c.canvas.bounds())
			v.stamps = make([]uint64, v.area.Dy())
		}
	}
}

func (c *compositor) watch(id string, screen *engine.Terminal) *viewport {
	v := &viewport{id: id, screen: screen}
	unwatch := screen.Watch(func() { c.changed(v) })
	unlisten := screen.Listen(func(e engine.Event) {
		if e.Kind == engine.EventClipboard {
			c.copied(e.Text)
		}
	})
	v.unwatch = func() { unwatch(); unlisten() }
	return v
}

// changed runs on a pane's goroutine for each piece of its output.
func (c *compositor) changed(v *viewport) {
	echo := v.echoes.Load() > 0
	if v.damaged.Swap(true) && !echo {
		return
	}
	c.locked(func() {
		if echo {
			v.echoes.Add(-1)
			c.draw(v)
		} else if !c.armed {
			c.drawWhenDue()
		}
	})
}

func (c *compositor) drawWhenDue() {
	wait := c.pacer.admit(time.Now())
	switch c.armed = wait > 0; {
	case !c.armed:
		c.drawAll()
	case c.timer == nil:
		c.timer = time.AfterFunc(wait, func() { c.locked(c.drawWhenDue) })
	default:
		c.timer.Reset(wait)
	}
}

// answered takes the terminal's answer to a probe.
func (c *compositor) answered() {
	c.locked(func() {
		if c.pacer.answered(); c.armed && c.timer.Stop() {
			c.drawWhenDue()
		}
	})
}

// resize takes a new size. The scene that follows is drawn from nothing.
func (c *compositor) resize(cols, rows int) {
	c.locked(func() {
		c.canvas, c.rearrange = newCanvas(cols, rows), true
		c.painter.forget()
		c.place()
	})
}

func (c *compositor) emit(sequence string) {
	c.locked(func() {
		if len(c.emitted) < maxEmitted {
			c.emitted = append(c.emitted, sequence...)
		}
		c.drawAll()
	})
}

// inMode lets fn use a pane's copy mode, and draws the result.
func (c *compositor) inMode(v *viewport, fn func(*source)) {
	c.locked(func() {
		if !v.area.Empty() {
			v.read(fn)
			v.damaged.Store(true)
			c.draw(v)
		}
	})
}

func (c *compositor) drawAll() { c.draw(nil) }

// draw writes a frame with the changes of one pane, or of all if only is nil.
func (c *compositor) draw(only *viewport) {
	if c.stalled {
		return
	}
	if c.pacer.swamped() {
		if !c.armed {
			c.drawWhenDue()
		}
		return
	}
	if c.rearrange {
		c.canvas.wipe()
		c.canvas.putLayers(c.scene.Chrome, c.scene.Dim)
	}
	for _, pane := range c.scene.Panes {
		v := c.ports[pane.ID]
		if v != nil && !v.area.Empty() && (c.rearrange || v.damaged.Load() && (only == nil || only == v)) {
			v.draw(c.canvas, &c.scene)
		}
	}
	c.rearrange = false
	c.canvas.putLayers(c.scene.Overlays, false)
	frame := c.painter.paint(c.canvas, c.trimmings())
	frame, c.emitted = c.pacer.mark(append(frame, c.emitted...)), nil
	if rest := c.write(frame); len(rest) > 0 {
		c.stalled = true
		c.flusher.Go(func() { c.flush(rest) })
	}
}

func (c *compositor) trimmings() trimmings {
	trim := trimmings{title: c.scene.Title}
	if c.mouse {
		trim.mouse = engine.MouseDrags
	}
	if v := c.ports[c.scene.Keys]; v != nil && !v.area.Empty() {
		trim.cursor, trim.keypad = v.cursor, v.modes.AppKeypad && !v.mode.HasKeys()
		trim.cursor.Visible = v.cursor.Visible && !c.covered(image.Pt(v.cursor.X, v.cursor.Y))
		if c.mouse {
			trim.mouse = max(trim.mouse, v.modes.Mouse)
		}
	} else if at := c.scene.Cursor; at != nil && c.scene.Keys == "" {
		trim.cursor = engine.Cursor{X: at.X, Y: at.Y, Visible: image.Pt(at.X, at.Y).In(c.canvas.bounds()), Shape: shapeOf(at)}
	}
	return trim
}

// shapeOf numbers a cursor's shape as DECSCUSR does.
func shapeOf(cursor *tea.Cursor) uint8 {
	if cursor.Blink {
		return 2*uint8(cursor.Shape) + 1
	}
	return 2*uint8(cursor.Shape) + 2
}

// covered reports whether an overlay hides a cell.
func (c *compositor) covered(at image.Point) bool {
	for _, layer := range c.scene.Overlays {
		if line := layer.line(at.Y); line != "" && at.X >= layer.X && at.X < layer.X+len(c.canvas.parse(line)) {
			return true
		}
	}
	return false
}

// write returns what the terminal did not take.
func (c *compositor) write(data []byte) []byte {
	if len(data) == 0 {
		return nil
	}
	n, err := c.device.TryWrite(data)
	if err != nil {
		c.fail(errHungUp)
		return nil
	}
	return data[n:]
}

// flush finishes a frame, then draws whatever changed meanwhile as one.
func (c *compositor) flush(rest []byte) {
	for len(rest) > 0 {
		if c.device.AwaitRoom() != nil {
			return
		}
		rest = c.write(rest)
	}
	c.locked(func() {
		c.stalled = false
		c.drawAll()
	})
}

// close returns once nothing more will be written. The device must be stopped.
func (c *compositor) close() {
	c.locked(func() {
		c.closed = true
		for _, v := range c.ports {
			v.unwatch()
		}
		if c.timer != nil {
			c.timer.Stop()
		}
	})
	c.flusher.Wait()
}
