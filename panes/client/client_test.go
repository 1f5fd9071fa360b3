package client_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/testkit"
	"github.com/hailmux/hailmux/panes/client"
)

const envInHome = "HAILMUX_TEST_EXAMPLES"

// The examples reach the server of their environment, so they run only in the
// throwaway home that TestExamples makes.
func TestMain(m *testing.M) {
	if os.Getenv(envInHome) == "" {
		os.Args = append(os.Args, "-test.skip=^Example")
	}
	testkit.Main(m)
}

func TestExamples(t *testing.T) {
	h := testkit.New(t)
	h.Run("server", "start")
	h.Setenv(envInHome, "1")
	self, _ := os.Executable()
	if out := h.Must(h.Program(self, "-test.run=^Example", "-test.v")); strings.Count(out, "--- PASS") != 2 {
		t.Errorf("not every example ran:\n%s", out)
	}
}

func TestConnectSaysThatNoServerRuns(t *testing.T) {
	// A test's own folder can be too deep for a socket, as it is on macOS.
	_, err := client.Connect(t.Context(), home.Under(t.TempDir()).Socket())
	if failure, ok := errors.AsType[*client.Error](err); !ok || failure.Code != "no_server" {
		t.Errorf("got %v", err)
	}
}
