package store

import "testing"

func TestAPanicInTheEmulatorFailsOnlyThatScreen(t *testing.T) {
	screens := Screens{Dir: t.TempDir()}
	// With no terminal, any use of it panics.
	if err := screens.Write(t.Context(), "p1", 1, nil, nil); err == nil {
		t.Error("the write reports no failure")
	}
}
