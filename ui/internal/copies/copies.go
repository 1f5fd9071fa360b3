// Package copies is the paste buffer: what the person has copied in any of a
// server's terminals. It is never stored, since a copy may be a secret.
package copies

import (
	"slices"
	"sync"

	"github.com/hailmux/hailmux/internal/text/plain"
)

// The oldest copies go once there are more than these.
const (
	maxCopies = 50
	maxBytes  = 30_000_000
)

// List holds the copies. Its zero value is empty, and it is safe for concurrent use.
type List struct {
	mu    sync.Mutex
	texts []string // the newest first
}

// Add makes a text the last copy. Its control codes are left out, so that it
// cannot press keys where it is pasted.
func (l *List) Add(text string) {
	text = plain.Text(text)
	if text == "" {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	older := slices.DeleteFunc(l.texts, func(other string) bool { return other == text })
	l.texts = []string{text}
	size := len(text)
	for _, other := range older {
		size += len(other)
		if size > maxBytes || len(l.texts) == maxCopies {
			return
		}
		l.texts = append(l.texts, other)
	}
}

// All returns the copies, the newest first.
func (l *List) All() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.texts)
}

// ForgetLast drops the newest copy, and reports whether there was one.
func (l *List) ForgetLast() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.texts) == 0 {
		return false
	}
	l.texts = slices.Delete(l.texts, 0, 1)
	return true
}
