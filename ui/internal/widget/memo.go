package widget

// Memo keeps what was drawn for the last picture, by everything it depends on.
// The zero value is ready.
type Memo[K comparable, V any] struct{ current, previous map[K]V }

// Get returns what was drawn for the key in the last picture, or else calls draw.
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

// EndPicture forgets whatever was not part of the picture just drawn.
func (m *Memo[K, V]) EndPicture() {
	m.current, m.previous = m.previous, m.current
	clear(m.current)
}
