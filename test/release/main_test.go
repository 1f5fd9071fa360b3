//go:build real || faults

package release

import (
	"testing"

	"github.com/hailmux/hailmux/internal/testkit"
)

func TestMain(m *testing.M) { testkit.MainSimulated(m) }
