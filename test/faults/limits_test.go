//go:build faults

package faults

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/versioned"
	"github.com/hailmux/hailmux/internal/testkit"
)

// This runs alone, since under the race detector the largest payload takes much of a hook's two seconds.
func TestAHookPastALimitIsLoggedWithItsReasonAndHarmsNobody(t *testing.T) {
	h := testkit.New(t)
	pane := h.Open("claude")
	server, _ := h.Server()
	const start = `{"hook_event_name":"PostToolUse","tool_response":`
	for reason, payload := range map[string]string{
		"nested more than 1,000 deep":             start + strings.Repeat("[", 20_000),
		"10485761 bytes, and the limit is 10 MiB": strings.Repeat("x", agent.MaxHook+1),
	} {
		// On a busy machine, a hook may run out of time before it has read so much. So it is sent again.
		h.Eventually("the log says: "+reason, func() bool {
			cmd := h.Command("hook", "claude")
			cmd.Env = append(cmd.Env, home.EnvPane+"="+pane, home.EnvState+"="+h.Dirs.State)
			cmd.Stdin = strings.NewReader(payload)
			h.Must(cmd)
			return strings.Contains(h.Run("server", "logs"), reason)
		})
	}
	if now, _ := h.Server(); now != server {
		t.Error("the server was replaced")
	}
}

func TestStoredFilesOfAnySizeLetTheServerStart(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("claude")
	h.Run("send", pane, "[say before]", "--wait")
	h.Run("server", "stop")
	for _, name := range []string{"panes/desk.json", "turns/" + pane} {
		if err := os.Truncate(filepath.Join(h.Dirs.State, name), versioned.MaxSize+1); err != nil {
			t.Fatal(err)
		}
	}

	h.Run("server", "start")
	if got := h.Run("send", pane, "[say after]", "--wait"); got != "after" {
		t.Errorf("the answer is %q", got)
	}
	aside, _ := filepath.Glob(filepath.Join(h.Dirs.State, "*", "*.damaged"))
	if len(aside) != 2 {
		t.Errorf("set aside %q", aside)
	}
}

func TestStdioTakesABatchWithParametersByPosition(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("--", "cat")
	cmd := h.Command("stdio")
	cmd.Stdin = strings.NewReader(fmt.Sprintf(`[{"jsonrpc":"2.0","method":"pane.rename","params":[%q,"renamed"]},`+
		`{"jsonrpc":"2.0","id":null,"method":"pane.get","params":["renamed"]},{"jsonrpc":"2.0","id":"b","method":"pane.get"}]`, pane))

	_, reply, _ := strings.Cut(h.Must(cmd), "\n")
	if got := gjson.Get(reply, "[0.id,0.result.id,1.id,1.error.code]").Raw; got != fmt.Sprintf(`[null,%q,"b",-32602]`, pane) {
		t.Errorf("got %s", reply)
	}
}
