//go:build real || soak

package soak

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

// counter prints numbered lines until the file stop exists, then how many it printed.
const counter = `i=0; until [ -e stop ]; do i=$((i+1)); echo $i; [ $((i % 5)) = 0 ] && sleep 0.05; done; echo "of $i"; exec cat`

func TestKillsLoseNoProcessOrOutputAndDoubleNoPrompt(t *testing.T) {
	upset(t, "kills", (*testkit.Home).CrashServer, false)
}

func TestRestartsAlsoLoseNoPrompt(t *testing.T) {
	upset(t, "restarts", func(h *testkit.Home) { h.Run("server", "restart") }, true)
}

func upset(t *testing.T, what string, replaceServer func(*testkit.Home), keepsPrompts bool) {
	h, random := testkit.New(t), rand.New(rand.NewPCG(1, 2))
	h.Configure("scrollback = 100000\n[notify]\ndesktop = false\n")
	var workers, counters []string
	for i := range busyPanes / 2 {
		workers = append(workers, h.Open(testkit.Agents().Names()[i%len(testkit.Agents().Names())]))
		counters = append(counters, h.Open("--", "sh", "-c", counter))
	}
	before := h.Panes()

	sent := map[string][]string{}
	var outages []time.Duration
	for round := range upsets {
		for _, pane := range workers {
			if h.Pane(pane).Queued < 2 {
				prompt := fmt.Sprintf("[slow 0.05] prompt-%s-%d-end", pane, round)
				if _, err := testkit.Call(h, api.Send, api.SendParams{Pane: pane, Text: prompt}); err != nil {
					t.Fatal(err)
				}
				sent[pane] = append(sent[pane], prompt)
			}
			release(h, pane)
		}
		// The random moment: mostly soon, and at times when the queues have got going again.
		time.Sleep(time.Duration(random.IntN(300)+round%3/2*1200) * time.Millisecond)
		began := time.Now()
		replaceServer(h)
		outages = append(outages, time.Since(began))
	}
	h.Write("stop", "")

	for _, was := range before {
		if now := h.Pane(was.ID); now.PID == nil || *now.PID != *was.PID {
			t.Errorf("pane %s lost its process: %+v", was.ID, now)
		}
	}
	var prompts, unsent, lines, lost int
	for _, pane := range workers {
		prompts += len(sent[pane])
		unsent += checkPrompts(t, h, pane, sent[pane])
	}
	for _, pane := range counters {
		printed, missing := checkLines(t, h, pane)
		lines += printed
		lost += missing
	}
	if lost > 0 {
		t.Errorf("%d of %d lines were lost", lost, lines)
	}
	if unsent*2 > prompts || keepsPrompts && unsent > 0 {
		t.Errorf("%d of %d prompts never ran", unsent, prompts)
	}
	slices.Sort(outages)
	t.Logf("%d %s under %d busy panes: back in %v (median), %v (worst); %d prompts, %d reported as unconfirmed; %d lines, %d lost",
		upsets, what, busyPanes, outages[len(outages)/2].Round(time.Millisecond), outages[len(outages)-1].Round(time.Millisecond), prompts, unsent, lines, lost)
}

// release does what a person would about a prompt that a crash left unconfirmed.
func release(h *testkit.Home, pane string) {
	switch h.Pane(pane).HeldBy {
	case "":
	case api.HeldByDraft:
		_, _ = testkit.Call(h, api.Keys, api.KeysParams{Pane: pane, Keys: []string{"C-u"}})
	default:
		_, _ = testkit.Call(h, api.Queue, api.QueueParams{Pane: pane, Action: api.QueueResume})
	}
}

// checkPrompts fails if the agent took a prompt twice, and returns how many it never took.
func checkPrompts(t *testing.T, h *testkit.Home, pane string, sent []string) (unsent int) {
	h.Eventually(pane+" should empty its queue", func() bool {
		release(h, pane)
		p := h.Pane(pane)
		return p.Queued == 0 && p.State != api.StateWorking
	})
	if _, err := os.Stat(string(h.Pane(pane).Transcript)); err != nil {
		return len(sent)
	}
	var shown struct{ Messages []struct{ Kind, Text string } }
	h.JSON(&shown, "history", "show", string(h.Pane(pane).SessionID), "--format", "json")
	var typed strings.Builder
	for _, message := range shown.Messages {
		if message.Kind == "prompt" {
			typed.WriteString(message.Text + "\n")
		}
	}
	for _, prompt := range sent {
		switch times := strings.Count(typed.String(), prompt); times {
		case 0:
			unsent++
		case 1:
		default:
			t.Errorf("%q ran %d times", prompt, times)
		}
	}
	return unsent
}

// checkLines fails if a line is doubled, out of order or made of two, and counts those that are missing.
func checkLines(t *testing.T, h *testkit.Home, pane string) (printed, missing int) {
	var text string
	h.Eventually(pane+" should finish", func() bool {
		text = h.Run("read", pane, "--scrollback")
		return strings.Contains(text, "of ")
	})
	numbers, total, _ := strings.Cut(text, "of ")
	_, _ = fmt.Sscan(total, &printed)
	missing = printed
	last := 0
	for line := range strings.Lines(numbers) {
		number, err := strconv.Atoi(strings.TrimSpace(line))
		if err != nil || number <= last || number > printed {
			t.Errorf("in %s, %q follows %d", pane, line, last)
			continue
		}
		last = number
		missing--
	}
	return printed, missing
}
