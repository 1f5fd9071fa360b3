//go:build faults

// Package faults tests that the built binary loses nothing and leaves nothing behind
// when servers crash, machines reboot, files vanish and sessions are erased. The
// stories start many servers each, which is why a tag keeps them out of the quick suite.
package faults

import (
	"testing"

	"github.com/hailmux/hailmux/internal/testkit"
)

func TestMain(m *testing.M) { testkit.MainSimulated(m) }
