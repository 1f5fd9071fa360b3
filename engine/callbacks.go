package engine

import (
	"slices"
	"sync"
)

// callbacks is a set of functions that may change while it is being called.
type callbacks[T any] struct {
	mu  sync.Mutex
	all []*func(T) // It is replaced and never edited, so call can range over it unlocked.
}

func (c *callbacks[T]) add(fn func(T)) (remove func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.all = append(slices.Clip(c.all), &fn)
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.all = slices.DeleteFunc(slices.Clone(c.all), func(other *func(T)) bool { return other == &fn })
	}
}

func (c *callbacks[T]) call(value T) {
	c.mu.Lock()
	all := c.all
	c.mu.Unlock()
	for _, fn := range all {
		(*fn)(value)
	}
}
