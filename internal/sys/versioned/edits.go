package versioned

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
)

// editMark begins each edit that follows a file's object. JSON never holds it.
const editMark = "\x1e"

// An edit is one line of JSON. It makes the object's next text, piece by piece, from the one before.
type edit []piece

// A piece is Size bytes of the old text, and then some new text.
type piece struct {
	From int    `json:"from,omitempty"`
	Size int    `json:"size,omitempty"`
	Text string `json:"text,omitempty"`
}

// Texts are compared in fields, which end at commas. So an edit never cuts a
// character or an id, and a search of the file finds the ids that it holds.
const (
	// A field can begin a copy if it reaches across a multiple of anchorSpacing.
	anchorSpacing = 64
	// minAnchor is how much text it is known by, since a short field says little of its place.
	minAnchor = 32
)

// editBetween returns an edit that makes next from old.
func editBetween(old, next string) edit {
	anchors := map[string]int{}
	at := 0
	for field := range strings.SplitAfterSeq(old, ",") {
		if at/anchorSpacing != (at+len(field))/anchorSpacing {
			key := anchor(old[at:], field)
			if _, isTaken := anchors[key]; !isTaken { // In a text that repeats, the first has the most after it.
				anchors[key] = at
			}
		}
		at += len(field)
	}

	pieces := edit{{}}
	at = 0
	textStart := 0 // of the last piece's new text
	for field := range strings.SplitAfterSeq(next, ",") {
		last := &pieces[len(pieces)-1]
		if last.Text == "" && strings.HasPrefix(old[last.From+last.Size:], field) {
			last.Size += len(field)
			textStart = at + len(field)
		} else if from, found := anchors[anchor(next[at:], field)]; found {
			pieces = append(pieces, piece{From: from, Size: len(field)})
			textStart = at + len(field)
		} else {
			last.Text = next[textStart : at+len(field)]
		}
		at += len(field)
	}
	return pieces
}

// anchor returns what the field at the start of text is known by.
func anchor(text, field string) string {
	return text[:min(len(text), max(len(field), minAnchor))]
}

var errBadEdit = errors.New("an edit does not fit the text before it")

func (e edit) apply(old []byte) ([]byte, error) {
	next := make([]byte, 0, len(old))
	for _, p := range e {
		if p.From < 0 || p.Size < 0 || p.Size > len(old)-p.From || len(next)+p.Size > MaxSize {
			return nil, errBadEdit
		}
		next = append(next, old[p.From:p.From+p.Size]...)
		next = append(next, p.Text...)
	}
	return next, nil
}

// applyEdits returns a file's object as its last whole edit leaves it. After
// that one, a crash or a full disk may leave half a line, and a power cut zeros.
func applyEdits(data []byte) ([]byte, error) {
	data, _, _ = bytes.Cut(data, []byte{0})
	parts := bytes.SplitN(data, []byte(editMark), 1+maxEdits)
	text, lines := parts[0], parts[1:]
	if len(lines) > 0 && !bytes.HasSuffix(data, []byte("\n")) {
		lines = lines[:len(lines)-1]
	}
	for _, line := range lines {
		var e edit
		err := json.Unmarshal(line, &e)
		if err == nil {
			text, err = e.apply(text)
		}
		if err != nil {
			return nil, err
		}
	}
	return text, nil
}
