package testkit

import (
	"context"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/hailmux/hailmux/internal/sys/proc"
)

const (
	// raceReportPrefix begins the path of what a binary built with -race leaves behind.
	raceReportPrefix = "~/.race"
	shownLogLines    = 80
)

// Processes returns the living processes that were started in this home.
func (h *Home) Processes() []proc.ID { return proc.Marked(h.mark) }

// cleanUp stops the server, and fails the test if anything outlives it.
func (h *Home) cleanUp() {
	if h.t.Failed() {
		h.logState()
	}
	if len(h.Processes()) > 0 {
		_ = h.Command("server", "stop", "--force").Run() // If this fails, what is left is reported next.
	}
	h.reportSurvivors()
	for _, id := range h.Processes() {
		id.Signal(syscall.SIGKILL)
	}
	h.reportRaces()
}

func (h *Home) reportSurvivors() {
	ctx, cancel := context.WithTimeout(context.Background(), exitTimeout)
	defer cancel()
	for _, id := range h.Processes() {
		if id.Wait(ctx) != nil {
			h.t.Errorf("process %d was left running: %q", id.PID, proc.Args(id.PID))
		}
	}
}

func (h *Home) reportRaces() {
	reports, _ := filepath.Glob(h.Path(raceReportPrefix + ".*"))
	for _, report := range reports {
		h.t.Errorf("hailmux has a data race:\n%s", h.Read(report))
	}
}

// logState prints every pane and the end of the server's log, to explain a failure.
func (h *Home) logState() {
	for _, pane := range h.Panes() {
		explanation := h.Try("explain", pane.ID).Stdout
		h.t.Logf("pane %s (%s) is %s:\n%s%s", pane.ID, pane.Name, pane.State, h.Screen(pane.ID), explanation)
	}
	lines := strings.Split(h.Read(h.Dirs.Log()), "\n")
	lines = lines[max(len(lines)-shownLogLines, 0):]
	h.t.Logf("server log:\n%s", strings.Join(lines, "\n"))
}
