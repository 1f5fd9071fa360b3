package testkit

import "time"

// Patience is how long a test waits for what it expects. It is generous, for a busy machine.
const Patience = 40 * time.Second

const (
	// callTimeout is for one call to the server.
	callTimeout = 10 * time.Second
	// exitTimeout is for a process that has been told to end.
	exitTimeout = 10 * time.Second
	// outputTimeout is for a child that an ended command left holding its output.
	outputTimeout = time.Second
	// stackDumpTimeout is for a stuck command to print its stacks before it is killed.
	stackDumpTimeout = time.Second
	// approveInterval is the time between two presses of Enter at a dialog.
	approveInterval = time.Second

	minPollInterval = time.Millisecond
	maxPollInterval = 25 * time.Millisecond
)

// Eventually waits until the condition holds.
func (h *Home) Eventually(what string, holds func() bool) {
	h.t.Helper()
	if !poll(holds) {
		h.t.Fatalf("waited in vain until %s", what)
	}
}

// poll reports whether the condition came to hold in time.
func poll(holds func() bool) bool {
	deadline := time.Now().Add(Patience)
	interval := minPollInterval
	for !holds() {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(interval)
		interval = min(2*interval, maxPollInterval)
	}
	return true
}

// closesWithin reports whether the channel is closed before the timeout.
func closesWithin(done <-chan struct{}, timeout time.Duration) bool {
	select {
	case <-done:
		return true
	case <-time.After(timeout):
		return false
	}
}
