package e2e

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestAPaneThatSetsTheClipboardIsNamed(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	const primaryThenClipboard = `read go; printf '\033]52;p;b3RoZXI=\a\033]52;c;aGk=\a'; exec cat`
	term := h.Attach("new", "--attach", "--name", "viewer", "--", "sh", "-c", primaryThenClipboard)
	term.Press("Enter")
	term.Await("viewer put 2 characters on the clipboard")
	h.Eventually("only the clipboard's text arrives", func() bool { return strings.Join(term.Heard(engine.EventClipboard), ",") == "hi" })
}

func TestJSONCarriesNoRawControlCode(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	const text = "a\u009b6nb\u009d0;title\u009c"
	h.Write("file", text)
	pane := h.Open("claude")
	h.Run("send", pane, "[run cat file]")
	h.Await(pane, api.StateQuestion)
	h.Run("answer", pane, "allow")
	session := string(h.Await(pane, api.StateDone).SessionID)

	printed := map[string]string{
		"result":  h.Run("result", pane, "--json"),
		"ls":      h.Run("ls", "--json"),
		"events":  h.Run("events", "--snapshot"),
		"history": h.Run("history", "show", session, "--json"),
	}
	for name, output := range printed {
		if regexp.MustCompile(`[\x{7f}-\x{9f}]`).MatchString(output) || !strings.Contains(output, `a\u009b6n`) {
			t.Errorf("%s printed %q", name, output)
		}
	}
	var turn api.Turn
	if err := json.Unmarshal([]byte(printed["result"]), &turn); err != nil || !strings.Contains(string(turn.Response), text) {
		t.Errorf("the answer became %q (%v)", turn.Response, err)
	}
}
