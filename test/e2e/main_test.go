// Package e2e tests the built binary as people and scripts use it, with
// simulated agents. Stories that need only the command line are scripts in cmd/hailmux/testdata.
package e2e

import (
	"flag"
	"fmt"
	"runtime"
	"testing"

	"github.com/hailmux/hailmux/internal/testkit"
)

func TestMain(m *testing.M) {
	// A story mostly waits, so several share a core. The command line still overrides this.
	_ = flag.Set("test.parallel", fmt.Sprint(4*runtime.NumCPU()))
	testkit.Main(m)
}
