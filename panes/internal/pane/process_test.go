package pane

import "testing"

func TestAPaneWhoseProgramHasStartedIsWaitedFor(t *testing.T) {
	p := load(t, newShared(t), `{"version":1}`)
	p.do(func() { p.opened = false })
	if p.AwaitOpened() {
		t.Fatal("a pane that has started nothing counts as open")
	}

	p.do(func() { p.spawning = true })
	found := make(chan bool, 1)
	go func() { found <- p.AwaitOpened() }()
	for isWaiting := false; !isWaiting && len(found) == 0; {
		p.do(func() { isWaiting = len(p.waiters) > 0 })
	}
	p.do(func() { p.opened = true })
	if !<-found {
		t.Error("a program that names its pane before Open has finished does not find it")
	}
}
