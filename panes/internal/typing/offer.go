package typing

// Offer pastes text into an empty box, and leaves it there. Until a person
// touches it, it is a leftover, which gives way to the next prompt.
func (k *Keyboard) Offer(text string) *Job {
	p := turnless{text: text}
	return k.start(func() error {
		if err := k.emptyBox(p); err != nil {
			return err
		}
		return k.paste(p)
	})
}

// turnless is a [Prompt] that begins no turn: an offer, or a command that opens a
// list. It does no harm if it is typed again, so nothing is saved for a later server.
type turnless struct {
	text      string
	isCommand bool
}

func (t turnless) Text() (string, bool) { return t.text, t.isCommand }
func (turnless) Images() []string       { return nil }
func (turnless) Steers() bool           { return false }
func (turnless) MarkPasted() bool       { return true }
func (turnless) MarkSubmitted()         {}
func (turnless) Saved() (bool, error)   { return true, nil }
func (turnless) Confirmed() bool        { return false }
