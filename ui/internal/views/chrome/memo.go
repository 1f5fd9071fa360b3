package chrome

// Memo keeps what was drawn for the last picture, by everything it depends on.
// The zero value is ready.
type Memo[K comparable, V any] struct{ current, previous map[K]V }

// Get returns what draw returned for the key in this picture or the last.
func (m *Memo[K, V]) Get(key K, draw func() V) V {
	value, ok := m.previous[key]
	if !ok {
		value = draw()
	}
	if m.current == nil {
		m.current = map[K]V{}
	}
	m.current[key] = value
	return value
}

// Turn ends a picture, and forgets whatever was not part of it.
func (m *Memo[K, V]) Turn() {
	m.current, m.previous = m.previous, m.current
	clear(m.current)
}
