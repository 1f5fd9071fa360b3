// Package e2e tests the built binary as people and scripts use it, with
// simulated agents. Stories that need only the command line are scripts in cmd/hailmux/testdata.
package e2e

import (
	"testing"

	"github.com/hailmux/hailmux/internal/testkit"
)

func TestMain(m *testing.M) { testkit.MainSimulated(m) }
