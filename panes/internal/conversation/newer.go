package conversation

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/sys/versioned"
)

// checkNotNewer fails if a newer hailmux saved the conversation or its fold.
// To learn either anew, as is done for a damaged one, would overwrite it.
func checkNotNewer(pane string, data json.RawMessage) error {
	fold := gjson.GetBytes(data, "observer.Fold").Raw
	foldErr := json.Unmarshal([]byte(fold), new(hookstore.Fold))
	if gjson.GetBytes(data, "version").Int() > savedVersion || errors.Is(foldErr, versioned.ErrNewer) {
		return fmt.Errorf("the state of pane %s %w; this one is older", pane, versioned.ErrNewer)
	}
	return nil
}
