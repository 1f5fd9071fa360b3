package release

import (
	"flag"
	"fmt"
	"runtime"
	"testing"

	"github.com/hailmux/hailmux/internal/testkit"
)

func TestMain(m *testing.M) {
	// These tests mostly wait, so several share a core. The command line still overrides this.
	_ = flag.Set("test.parallel", fmt.Sprint(4*runtime.NumCPU()))
	testkit.Main(m)
}
