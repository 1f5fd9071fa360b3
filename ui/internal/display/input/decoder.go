// Package input turns the bytes from a person's terminal into events: once, in
// order, and however the bytes were cut into reads.
//
// frame.go finds where a sequence ends; ultraviolet says what it means, with
// the corrections of keys.go.
package input

import (
	"bytes"
	"fmt"
	"time"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
)

const (
	// maxPaste is a little less than can wait for a pane's program.
	maxPaste = 30 << 20

	// A lone Esc is the key after escapeTimeout, and Esc O or Esc ] is an Alt
	// chord after chordTimeout.
	escapeTimeout = 10 * time.Millisecond
	chordTimeout  = 100 * time.Millisecond
	// Under the kitty protocol no key is spelled so, and the rest gets longer.
	kittyTimeout = 300 * time.Millisecond
	// Ctrl+C abandons a paste that has been silent for pasteStallTimeout.
	pasteStallTimeout = 2 * time.Second
	noTimeout         = -1

	pasteEnd = "\x1b[201~"
)

// Unknown is the event for a key that has no name here, as the terminal spelled it.
type Unknown string

// errPasteTooLarge is the event for a paste past the limit.
var errPasteTooLarge = fmt.Errorf("the paste is larger than %d MB: pass it as a file", maxPaste>>20)

// Decoder holds the unfinished end of the input. The zero value is ready.
type Decoder struct {
	parser  uv.EventDecoder
	ascii   [utf8.RuneSelf]uv.Event // remembered, so that most keys allocate nothing
	held    []byte                  // the start of a sequence
	expired string                  // a start that was given up on, in case its rest comes next
	kitty   bool                    // the terminal said that it spells Esc and Alt chords as sequences
	paste   *paste
	events  []uv.Event
}

type paste struct {
	text     []byte
	tooLarge bool
	stalled  bool
}

// Feed returns the keys, pastes, mouse reports and replies that data completes.
// The slice is valid until the next call.
func (d *Decoder) Feed(data []byte) []uv.Event {
	d.reset()
	if isLateRest(d.expired, data) {
		d.held = append(d.held, d.expired...)
	}
	d.expired = ""
	if d.paste != nil && d.paste.stalled && d.isInterrupt(data) {
		d.paste = nil
		return nil
	}
	if len(d.held) > 0 {
		data = append(d.held, data...)
	}
	for len(data) > 0 {
		n := d.next(data)
		if n == 0 {
			break
		}
		data = data[n:]
	}
	d.held = append(d.held[:0], data...)
	return d.events
}

// Timeout says how long to wait for more input before calling Expire. It is
// negative when there is no limit: a sequence that has clearly begun waits
// for its rest however long that takes.
func (d *Decoder) Timeout() time.Duration {
	if d.paste != nil && !d.paste.stalled {
		return pasteStallTimeout
	}
	var wait time.Duration
	switch string(d.held) {
	case "\x1b", "\x1b\x1b":
		wait = escapeTimeout
	case "\x1bO", "\x1b]":
		wait = chordTimeout
	default:
		return noTimeout
	}
	if d.kitty {
		return kittyTimeout
	}
	return wait
}

// Expire takes what is held as the keys that it also spells.
func (d *Decoder) Expire() []uv.Event {
	d.reset()
	if d.Timeout() == noTimeout {
		return nil
	}
	if d.paste != nil {
		d.paste.stalled = true
		return nil
	}
	d.decode(d.held)
	d.expired = string(d.held)
	d.held = d.held[:0]
	return d.events
}

func (d *Decoder) reset() {
	clear(d.events) // This lets go of a large paste.
	d.events = d.events[:0]
}

// next consumes one event's bytes, or none if they are not all there.
func (d *Decoder) next(data []byte) int {
	if d.paste != nil {
		return d.continuePaste(data)
	}
	if b := data[0]; b < utf8.RuneSelf && b != esc {
		if d.ascii[b] == nil {
			_, d.ascii[b] = d.parser.Decode(data[:1])
		}
		d.events = append(d.events, d.ascii[b])
		return 1
	}
	n, valid := frame(data)
	if !valid || n == 0 {
		return n
	}
	return d.decode(data[:n])
}

// decode emits the first event in a complete sequence and returns its length.
func (d *Decoder) decode(sequence []byte) int {
	n, value := d.parser.Decode(respell(sequence))
	switch value := value.(type) {
	case uv.PasteStartEvent:
		d.paste = &paste{}
	case uv.UnknownCsiEvent, uv.UnknownSs3Event:
		if len(sequence) == 3 { // This is an Alt chord and then an ordinary key.
			return d.decode(sequence[:2])
		}
		if looksLikeKey(sequence) {
			d.events = append(d.events, Unknown(sequence))
		}
	case uv.KeyboardEnhancementsEvent:
		d.kitty = value.Flags > 0 && value.SupportsKeyDisambiguation()
	case uv.KeyPressEvent:
		d.events = append(d.events, correct(value, sequence))
	case uv.MultiEvent: // F3 with modifiers reads like a cursor report too.
		if key, ok := value[0].(uv.KeyPressEvent); ok {
			d.events = append(d.events, correct(key, sequence))
		}
	default:
		d.events = append(d.events, value)
	}
	if sequence[0] == esc {
		return len(sequence) // No part of a sequence is left over to be typed.
	}
	return max(n, 1)
}

func (d *Decoder) continuePaste(data []byte) int {
	p := d.paste
	before := len(p.text)
	p.text = append(p.text, data...)
	p.stalled = false
	// The end mark may have begun in the last read.
	from := max(0, before-len(pasteEnd))
	at := bytes.Index(p.text[from:], []byte(pasteEnd))
	if at < 0 {
		if len(p.text) > maxPaste+len(pasteEnd) {
			// The text is lost, but its end must still be found.
			p.text = bytes.Clone(p.text[len(p.text)-len(pasteEnd):])
			p.tooLarge = true
		}
		return len(data)
	}
	end := from + at
	if p.tooLarge || end > maxPaste {
		d.events = append(d.events, errPasteTooLarge)
	} else {
		d.events = append(d.events, uv.PasteEvent{Content: string(p.text[:end])})
	}
	d.paste = nil
	return end + len(pasteEnd) - before
}

// isInterrupt reports whether data is Ctrl+C alone, in any keyboard protocol.
func (d *Decoder) isInterrupt(data []byte) bool {
	n, event := d.parser.Decode(data)
	key, isKey := event.(uv.KeyPressEvent)
	return isKey && n == len(data) && key.Keystroke() == "ctrl+c"
}
