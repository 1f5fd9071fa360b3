//go:build real

package real

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestAFullDiskAndACrashSendNoPromptTwice(t *testing.T) {
	t.Parallel()
	c := openChat(t, testkit.NewReal(t), "claude")
	c.asks("[run true]")
	var queued []string
	for n := range 3 {
		queued = append(queued, c.Run("send", c.pane, fmt.Sprint("job ", n)))
	}

	// This server can write no more to any file, and the next one can.
	server, _ := c.Server()
	if err := unix.Prlimit(server.PID, unix.RLIMIT_FSIZE, &unix.Rlimit{}, nil); err != nil {
		t.Fatal(err)
	}
	c.Run("answer", c.pane, "allow")
	c.AwaitPane(c.pane, "be held by the disk", func(p api.Pane) bool { return p.HeldBy == api.HeldByDisk })
	c.CrashServer()
	// What the next server finds stored is the question.
	c.AwaitPane(c.pane, "leave the question", func(p api.Pane) bool { return p.Question == nil })

	for n, turn := range queued {
		c.answers(turn, fmt.Sprint("echo: job ", n))
	}
	transcript := c.Read(string(c.Pane(c.pane).Transcript))
	if got := strings.Count(transcript, `"role":"user","content":"job `); got != len(queued) {
		t.Errorf("the agent got %d prompts for %d", got, len(queued))
	}
}

func TestAQueuedPromptCostsItsOwnSize(t *testing.T) {
	t.Parallel()
	c := openChat(t, testkit.NewReal(t), "claude")
	c.asks("[run true]")
	server, _ := c.Server()
	written := func() (bytes int) {
		if _, err := fmt.Sscanf(c.Read(fmt.Sprintf("/proc/%d/io", server.PID)), "rchar: %d\nwchar: %d", new(int), &bytes); err != nil {
			t.Fatal(err)
		}
		return bytes
	}
	const count = 30
	prompt := strings.Repeat("word ", 20_000)
	before := written()
	for range count {
		c.Run("send", c.pane, prompt)
	}
	if cost := (written() - before) / count; cost > 5*len(prompt) {
		t.Errorf("the server wrote %d bytes for each prompt of %d", cost, len(prompt))
	}
}
