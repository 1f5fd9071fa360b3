// Package e2e tests the built binary as people and scripts use it, with
// simulated agents. Stories are Go tests; command lines are the files in testdata.
package e2e

import (
	"testing"

	"github.com/hailmux/hailmux/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestScripts(t *testing.T) {
	t.Parallel()
	testkit.Scripts(t, "testdata", testkit.New)
}
