//go:build real

package real

import (
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestImagesAndSteersReachTheModel(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		first, firstData := h.Image("it's a shot.png")
		second, secondData := h.Image("second")
		third, thirdData := h.Image("third.png")
		pane := h.Run("new", agent, "--prompt", "[say seen]", "--image", first, "--image", second)
		wantResult(t, h, pane, "seen")
		if !modelGot(h, firstData) || !modelGot(h, secondData) {
			t.Error("the model lacks an image of the first prompt")
		}

		// While the answer streams.
		turn := h.Run("send", pane, "[slow 2]")
		if took := h.Run("send", pane, "[say turned]", "--steer"); took != turn {
			t.Errorf("%s took the steer, want %s", took, turn)
		}
		if got := h.Run("result", pane, "--turn", turn, "--wait"); !strings.HasSuffix(got, "turned") {
			t.Errorf("the steered turn answers %q", got)
		}

		// At a dialog, and then during its tool.
		turn = h.Run("send", pane, "[run sleep 2]")
		h.Await(pane, api.StateQuestion)
		h.Fails(3, "waits at a question", "send", pane, "use tabs", "--steer", "--image", third)
		if agent == "codex" { // Its key that steers may come just too late, and must then choose nothing.
			h.Run("keys", pane, "C-M-S-F12", "Down")
			h.AwaitText(pane, "› 2.")
		}
		h.Run("answer", pane, "allow")
		var result api.Turn
		if h.JSON(&result, "result", pane, "--turn", turn, "--wait", "--json"); !modelGot(h, "use tabs") || !modelGot(h, thirdData) {
			t.Errorf("the model lacks the steer or its image after %+v", result)
		}
		if h.JSON(&result, "result", pane, "--json"); result.ID != turn {
			t.Errorf("the latest turn is %+v, want %s", result, turn)
		}
	})
}

func TestImagesReachTheModelInPrintMode(t *testing.T) {
	t.Parallel()
	testkit.EachAgent(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		first, firstData := h.Image("first.png")
		second, secondData := h.Image("second.png")
		got := h.Run("run", "--print", "--agent", agent, "--image", first, "--image", second, "--timeout", "1m", "[run touch x] [say seen]") // Nobody is there to ask.
		if !strings.HasSuffix(got, "seen") || !modelGot(h, firstData) || !modelGot(h, secondData) {
			t.Errorf("the answer is %q, or the model lacks an image", got)
		}
	}, "claude", "codex", "codebuddy")
}
