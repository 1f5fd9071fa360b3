package agent

// Tokens counts tokens. Input leaves out those read from or written to a cache.
type Tokens struct {
	Input      int64 `json:"input"`
	CacheRead  int64 `json:"cacheRead"`
	CacheWrite int64 `json:"cacheWrite"`
	Output     int64 `json:"output"`
}

// ModelTokens is what one model used. With no Model, it is that of the record.
type ModelTokens struct {
	Model string
	Tokens
}

// Sum is the tokens of all kinds.
func (t Tokens) Sum() int64 { return t.Input + t.CacheRead + t.CacheWrite + t.Output }

// Plus is the sum of two counts.
func (t Tokens) Plus(u Tokens) Tokens {
	return Tokens{
		Input:      t.Input + u.Input,
		CacheRead:  t.CacheRead + u.CacheRead,
		CacheWrite: t.CacheWrite + u.CacheWrite,
		Output:     t.Output + u.Output,
	}
}

func (t Tokens) minus(u Tokens) Tokens {
	return Tokens{
		Input:      t.Input - u.Input,
		CacheRead:  t.CacheRead - u.CacheRead,
		CacheWrite: t.CacheWrite - u.CacheWrite,
		Output:     t.Output - u.Output,
	}
}

func (t Tokens) isZero() bool { return t == Tokens{} }

func (t Tokens) hasNegative() bool { return min(t.Input, t.CacheRead, t.CacheWrite, t.Output) < 0 }

// A Meter turns running totals into the tokens of each response.
type Meter struct{ Total Tokens }

// Read returns the tokens of a record's response, or zero if it has none or
// repeats a total. Records must be given in order.
func (m *Meter) Read(r *Record) Tokens {
	if r.Total.isZero() {
		return r.Tokens
	}
	previous := m.Total
	m.Total = r.Total
	growth := r.Total.minus(previous)
	if !previous.isZero() && !growth.hasNegative() {
		return growth
	}
	// The count has just begun, or has begun again. Its first total may include
	// what a parent or an earlier turn used, so the response's own figure is better.
	if r.Tokens.isZero() {
		return r.Total
	}
	return r.Tokens
}
