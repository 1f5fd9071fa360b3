package e2e

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
	"github.com/hailmux/hailmux/internal/testkit/manual"
)

// The manual's tables are made from the declarations, which do not say whether a call has a handler.
func TestTheServerAnswersEveryCallInTheManual(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Run("server", "start")
	served, err := testkit.Call(h, api.Calls, api.Nothing{})
	if err != nil {
		t.Fatal(err)
	}
	_, tables, _ := strings.Cut(manual.Read(t, "protocol.md"), "\n## Calls\n")
	tables, _, _ = strings.Cut(tables, "\n## ")
	rows := regexp.MustCompile("(?m)^\\| `([^`]+)`").FindAllStringSubmatch(tables, -1)
	if len(rows) == 0 {
		t.Error("the manual has no call")
	}
	for _, row := range rows {
		if !slices.Contains(served, row[1]) {
			t.Errorf("%s has no handler", row[1])
		}
	}
}
