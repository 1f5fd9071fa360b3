package panes

import "testing"

func TestAPanicInTheEmulatorFailsOnlyTheCheckpoint(t *testing.T) {
	broken := &pane{id: "p1", life: t.Context()} // with no terminal, any use of it panics
	if err := broken.writeCheckpoint(nil); err == nil {
		t.Error("the checkpoint reports no failure")
	}
}
