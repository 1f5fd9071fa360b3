package script

import "time"

// Account is the usage limit that [Limit] steps bring about. The zero value has none.
type Account struct {
	until time.Time
	met   map[string]bool // the prompts whose limit has begun
}

// Meet reports whether a prompt's steps fail at a limit, and when that ends.
// A prompt brings about its limit only once, so that it can be tried again.
func (a *Account) Meet(prompt string, steps []Step, now time.Time) (until time.Time, isLimited bool) {
	for _, step := range steps {
		if step.Verb != Limit || a.met[prompt] {
			continue
		}
		if a.met == nil {
			a.met = map[string]bool{}
		}
		a.met[prompt] = true
		// The APIs give whole seconds.
		a.until = now.Add(step.Duration()).Truncate(time.Second).Add(time.Second)
	}
	return a.until, now.Before(a.until)
}

// Lift ends the limit early.
func (a *Account) Lift() { a.until = time.Time{} }
