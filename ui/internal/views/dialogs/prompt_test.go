package dialogs

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views/viewtest"
)

var coder = api.Pane{ID: "p1", Name: "coder", Agent: "claude", State: api.StateWorking, Queued: 2, Scheduled: 1}

func openPrompt(t *testing.T) (*viewtest.Rig, *api.SendParams) {
	r := viewtest.New(t, coder)
	r.Context.Focused = coder.ID
	r.Context.Dir = t.TempDir()
	var sent api.SendParams
	api.PromptLimits.Handle(&r.Mux, func(context.Context, api.PromptTarget) (api.Limits, error) { return api.Limits{}, nil })
	api.Send.Handle(&r.Mux, func(_ context.Context, p api.SendParams) (api.Turn, error) {
		sent = p
		return api.Turn{}, nil
	})
	var shot bytes.Buffer
	if err := png.Encode(&shot, image.NewGray(image.Rect(0, 0, 2, 2))); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(r.Context.Dir, "a shot.png"), shot.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	r.Open(Prompt(r.Context))
	r.Type("look")
	return r, &sent
}

func TestAPromptCanSteerHaveImagesAndWait(t *testing.T) {
	r, sent := openPrompt(t)
	r.Send(tea.MouseClickMsg{X: 8, Y: firstExtraLine + steerLine, Button: tea.MouseLeft})
	link := "file://" + r.Context.Dir + "/a%20shot.png"
	for _, dropped := range []string{"a shot.png", `a\ shot.png `, "'a shot.png'", link, ""} {
		r.Press("ctrl+o")
		r.Send(tea.PasteMsg{Content: dropped})
		r.Press("enter")
	}
	r.Press("ctrl+l")
	r.Type("tomorrow 9am")
	r.Press("enter")
	r.Shows("3 images: a shot.png", "goes tomorrow at 09:00")
	r.FitsAnySize()
	r.Press("enter")
	if sent.Text != "look" || !sent.Steer || len(sent.Images) != 3 || sent.At.Hour() != 9 {
		t.Errorf("it sent %+v", sent)
	}
}

func TestABadImageOrTimeIsRefusedAndKeepsThePrompt(t *testing.T) {
	r, sent := openPrompt(t)
	for key, want := range map[string]string{"ctrl+o": "there is no image", "ctrl+l": "is not a time"} {
		r.Press(key, "x", "enter")
		if !strings.Contains(r.Toasted, want) {
			t.Errorf("it says %q, want %q", r.Toasted, want)
		}
		r.Press("esc")
	}
	r.Press("enter")
	if sent.Text != "look" || len(sent.Images) > 0 || !sent.At.IsZero() {
		t.Errorf("it sent %+v", sent)
	}
}

func TestTheQueueShowsWhenAPromptGoesAndDropsOne(t *testing.T) {
	r := viewtest.New(t, coder)
	at := time.Now().AddDate(0, 0, 1)
	var asked api.QueueParams
	api.Queue.Handle(&r.Mux, func(_ context.Context, p api.QueueParams) ([]api.Turn, error) {
		asked = p
		return []api.Turn{
			{ID: "t2", State: api.TurnSending, Prompt: "not that file", Steer: true},
			{ID: "t3", State: api.TurnQueued, Prompt: "tidy up", Images: 2, HeldBy: api.HeldByTime, SendAt: &at},
		}, nil
	})
	r.Open(Queue(r.Context, coder))
	r.Shows("steers", "2 images, tomorrow at "+at.Format("15:04"))
	r.FitsAnySize()
	if r.Press("d"); !strings.Contains(r.Toasted, "has been typed") {
		t.Errorf("it says %q", r.Toasted)
	}
	r.Send(tea.MouseClickMsg{X: 8, Y: queueHeaderLines + 1, Button: tea.MouseLeft})
	r.Press("d")
	r.Shows("tidy up", "never be sent")
	if r.Press("y"); asked.Action != api.QueueCancel || asked.Turn != "t3" {
		t.Errorf("it asked for %+v", asked)
	}
}
