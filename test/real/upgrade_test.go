//go:build real

package real

import (
	"testing"

	"github.com/hailmux/hailmux/internal/testkit"
	"github.com/hailmux/hailmux/test/release"
)

func TestARunningReleaseIsUpgradedWithNothingLost(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		release.Upgrade(t, testkit.NewReal(t), agent)
	})
}
