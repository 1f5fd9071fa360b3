package api

import (
	"context"
	"time"
)

// PromptLimits returns the `textBytes`, `images` and `imageBytes` that a prompt may hold, on the
// machine of a `pane` or on a `host`. A server that lacks this call ignores `steer`, `images` and
// `at`.
var PromptLimits = Method[PromptTarget, Limits]{Name: "turn.limits", Route: ToPane, Retry: Safe}

// The limits of a prompt.
const (
	// MaxPrompt is the longest text, in bytes.
	MaxPrompt = 4 << 20
	MaxImages = 10
	// MaxImageBytes is for all of a prompt's images together, so that it fits into one request.
	MaxImageBytes = 20 << 20
	// MaxDelay is how far ahead a prompt may be scheduled.
	MaxDelay = 365 * 24 * time.Hour
)

// PromptTarget names a pane or a host. With neither, it is this machine.
type PromptTarget struct {
	Pane string `json:"pane,omitempty"`
	Host string `json:"host,omitempty"`
}

// Limits are those of a prompt.
type Limits struct {
	TextBytes  int `json:"textBytes"`
	Images     int `json:"images"`
	ImageBytes int `json:"imageBytes"`
}

// Image is a PNG, JPEG, GIF or WebP file that goes with a prompt. It travels
// whole, so that it reaches another host and outlasts its file.
type Image struct {
	// Name is only for messages about it.
	Name string `json:"name,omitempty"`
	Data []byte `json:"data"`
}

// SendPrompt is [Send], but fails if the pane's server is too old for the prompt.
// Such a server would ignore what it does not know, and send the bare text at once.
func SendPrompt(ctx context.Context, c Caller, p SendParams) (Turn, error) {
	if p.Steer || len(p.Images) > 0 || !p.At.IsZero() {
		if _, err := PromptLimits.Call(ctx, c, PromptTarget{Pane: p.Pane}); err != nil {
			return Turn{}, err
		}
	}
	return Send.Call(ctx, c, p)
}

// CheckServer fails if the server that would open the pane is too old for the spec's images,
// or for how its worktree is to be made. It would ignore them.
func (s Spec) CheckServer(ctx context.Context, c Caller) error {
	if s.Base != "" || s.NoSetup {
		if _, err := GetProject.Call(ctx, c, ProjectRef{Host: s.Host, Cwd: "/"}); CodeOf(err) == CodeUnknownCall {
			return err
		}
	}
	if len(s.Images) == 0 {
		return nil
	}
	_, err := PromptLimits.Call(ctx, c, PromptTarget{Host: s.Host})
	return err
}
