package display

import (
	"fmt"
	"image"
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

// device is the terminal's descriptor; see terminal.Device.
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
	copied  func(pane, text string) // a pane's program set the clipboard
	flusher sync.WaitGroup

	mu           sync.Mutex // taken before any screen's lock
	closed       bool
	canvas       *canvas
	painter      painter
	scene        Scene
	sceneChanged bool // the scene is not on the canvas yet
	mouse        bool // the mouse is taken from the terminal
	viewports    map[string]*viewport
	emitted      []byte // sequences for the next frame
	stalled      bool   // the terminal has not taken all of the last frame
	pacer        pacer
	timer        *time.Timer
	armed        bool // the timer will draw
}

// locked runs fn under the lock. It may run on a pane's goroutine, where a
// panic must cost only this terminal.
func (c *compositor) locked(fn func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer c.recoverPanic()
	if !c.closed {
		fn()
	}
}

func (c *compositor) recoverPanic() {
	if cause := recover(); cause != nil {
		c.fail(fmt.Errorf("%w: %v\n%s", ErrPanic, cause, debug.Stack()))
	}
}

// show draws a scene, given its panes' screens.
func (c *compositor) show(scene Scene, screens map[string]*engine.Terminal, mouse bool) {
	c.locked(func() {
		c.updateViewports(scene, screens)
		c.scene = scene
		c.sceneChanged = true
		c.mouse = mouse
		c.place()
		c.drawAll()
	})
}

// updateViewports leaves one viewport for each of the scene's screens.
func (c *compositor) updateViewports(scene Scene, screens map[string]*engine.Terminal) {
	for id, v := range c.viewports {
		// The router may still hold a viewport that goes. With no area it draws nothing.
		v.area = image.Rectangle{}
		if v.screen != screens[id] {
			v.unwatch()
			delete(c.viewports, id)
		}
	}
	for _, pane := range scene.Panes {
		if c.viewports[pane.ID] == nil && screens[pane.ID] != nil {
			c.viewports[pane.ID] = c.watch(pane.ID, screens[pane.ID])
		}
	}
}

// place gives each viewport its part of the canvas.
func (c *compositor) place() {
	for _, pane := range c.scene.Panes {
		if v := c.viewports[pane.ID]; v != nil {
			v.area = pane.Area.Intersect(c.canvas.bounds())
			v.stamps = make([]uint64, v.area.Dy())
		}
	}
}

func (c *compositor) watch(id string, screen *engine.Terminal) *viewport {
	v := &viewport{id: id, screen: screen}
	stopWatching := screen.Watch(func() { c.changed(v) })
	stopListening := screen.Listen(func(e engine.Event) {
		if e.Kind == engine.EventClipboard {
			c.copied(id, e.Text)
		}
	})
	v.unwatch = func() {
		stopWatching()
		stopListening()
	}
	return v
}

// changed runs on a pane's goroutine for each piece of its output.
func (c *compositor) changed(v *viewport) {
	echo := v.echoes.Load() > 0
	alreadyDue := v.damaged.Swap(true)
	if alreadyDue && !echo {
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

// drawWhenDue draws now if the pacer allows it, and otherwise arms the timer.
func (c *compositor) drawWhenDue() {
	wait := c.pacer.admit(time.Now())
	c.armed = wait > 0
	switch {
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
		c.pacer.answered()
		if !c.armed {
			return
		}
		// The frame that waits may be due now. A timer that has fired draws it itself.
		stopped := c.timer.Stop()
		if stopped {
			c.drawWhenDue()
		}
	})
}

// resize takes a new size. The scene that follows is drawn from nothing.
func (c *compositor) resize(cols, rows int) {
	c.locked(func() {
		c.canvas = newCanvas(cols, rows)
		c.sceneChanged = true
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

// withCopyMode lets fn use a pane's copy mode, and draws the result.
func (c *compositor) withCopyMode(v *viewport, fn func(*source)) {
	c.locked(func() {
		if !v.area.Empty() {
			v.read(fn)
			v.damaged.Store(true)
			c.draw(v)
		}
	})
}

// viewportOf returns nil for a pane that is not on show.
func (c *compositor) viewportOf(pane string) (v *viewport) {
	c.locked(func() { v = c.viewports[pane] })
	return v
}

func (c *compositor) inCopyMode(pane string) bool {
	active := false
	c.locked(func() {
		v := c.viewports[pane]
		active = v != nil && v.copyMode.HasKeys()
	})
	return active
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
	c.compose(only)
	frame := c.painter.paint(c.canvas, c.extras())
	frame = append(frame, c.emitted...)
	c.emitted = nil
	frame = c.pacer.addProbe(frame)
	if rest := c.write(frame); len(rest) > 0 {
		c.stalled = true
		c.flusher.Go(func() { c.flush(rest) })
	}
}

// compose brings the canvas up to date with one pane, or with all if only is nil.
func (c *compositor) compose(only *viewport) {
	if c.sceneChanged {
		c.canvas.wipe()
		c.canvas.putLayers(c.scene.Chrome, c.scene.Dim)
	}
	drewBelow := c.sceneChanged
	for i, pane := range c.scene.Panes {
		v := c.viewports[pane.ID]
		if v == nil || v.area.Empty() {
			continue
		}
		isPopup := c.scene.PopupFrame != nil && i == len(c.scene.Panes)-1
		overdrawn := isPopup && drewBelow
		if overdrawn {
			c.canvas.putLayers(c.scene.PopupFrame, c.scene.Dim)
			clear(v.stamps)
		}
		wanted := only == nil || only == v
		if c.sceneChanged || overdrawn || wanted && v.damaged.Load() {
			v.draw(c.canvas, &c.scene)
			drewBelow = true
		}
	}
	c.sceneChanged = false
	c.canvas.putLayers(c.scene.Overlays, false)
}

// extras follow the pane that has the keys, or else the model.
func (c *compositor) extras() extras {
	extra := extras{title: c.scene.Title}
	if c.mouse {
		extra.mouse = engine.MouseDrags
	}
	if at := c.scene.Cursor; at != nil && c.scene.Keys == "" {
		extra.atCaret = image.Pt(at.X, at.Y).In(c.canvas.bounds())
		extra.cursor = engine.Cursor{X: at.X, Y: at.Y, Visible: extra.atCaret, Shape: shapeOf(at)}
	}
	v := c.viewports[c.scene.Keys]
	if v == nil || v.area.Empty() {
		return extra
	}
	extra.cursor = v.cursor
	caret := image.Pt(v.cursor.X, v.cursor.Y)
	extra.atCaret = caret.In(v.area)
	extra.cursor.Visible = v.cursor.Visible && !c.covered(caret)
	extra.keypad = v.modes.AppKeypad && !v.copyMode.HasKeys()
	if c.mouse {
		extra.mouse = max(extra.mouse, v.modes.Mouse)
	}
	return extra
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
		line := layer.line(at.Y)
		if line == "" || at.X < layer.X {
			continue
		}
		if width := len(c.canvas.parse(line)); at.X < layer.X+width {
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
		c.fail(err)
		return nil
	}
	return data[n:]
}

// flush finishes a frame, then draws whatever changed meanwhile as one.
func (c *compositor) flush(rest []byte) {
	for len(rest) > 0 {
		if err := c.device.AwaitRoom(); err != nil {
			c.fail(err)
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
		for _, v := range c.viewports {
			v.unwatch()
		}
		if c.timer != nil {
			c.timer.Stop()
		}
	})
	c.flusher.Wait()
}
