package app

import "testing"

func TestWhatAViewCopiesHoldsNoControlCodes(t *testing.T) {
	r := newRig(t, 80, 24, idle(1)...)
	r.ctx.Copy("ls\x1b[201~\rrm\n\tend")
	if want := "ls␛[201~␍rm\n\tend"; r.copied != want {
		t.Errorf("the clipboard got %q, want %q", r.copied, want)
	}
}
