package typing

// Offer pastes text into an empty box, and leaves it there. Until a person
// touches it, it is a leftover, which gives way to the next prompt.
func (k *Keyboard) Offer(text string) *Job {
	return k.start(func() error {
		if err := k.emptyBox(offered(text)); err != nil {
			return err
		}
		err := k.paste(offered(text))
		return err
	})
}

// offered is a [Prompt] that is never submitted, so a later server need know nothing of it.
type offered string

func (o offered) Text() (string, bool) { return string(o), false }
func (offered) Images() []string       { return nil }
func (offered) Steers() bool           { return false }
func (offered) MarkPasted() bool       { return true }
func (offered) MarkSubmitted()         {}
func (offered) Saved() (bool, error)   { return true, nil }
func (offered) Confirmed() bool        { return false }
