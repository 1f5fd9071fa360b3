package doctor

import (
	"cmp"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/notify"
	"github.com/hailmux/hailmux/internal/terminal"
)

// terminalReplyTimeout is how long the terminal may take to answer a query.
const terminalReplyTimeout = 2 * time.Second

func checkTerminal(settings *config.Config) []Check {
	const t topic = "terminal"
	if !output.IsTerminal(os.Stdin) || !output.IsTerminal(os.Stdout) {
		return []Check{t.note("not checked: input or output is not a terminal")}
	}
	name := os.Getenv("TERM")
	if name == "" || name == "dumb" {
		return []Check{t.fail("TERM is %q, which cannot show the interface", name).withRemedy("set TERM to your terminal's name, or to xterm-256color")}
	}
	// Every terminal answers the second question, so its answer ends the wait for the first.
	replies, answered := ask(ansi.RequestKittyKeyboard+ansi.RequestPrimaryDeviceAttributes, regexp.MustCompile(`\x1b\[\?[\d;]*c`))
	cols, rows, _ := term.GetSize(1)
	checks := []Check{t.ok("%s answers queries; %dx%d; colours by its environment: %s", name, cols, rows, terminal.Colors(os.Environ()))}
	switch {
	case !answered:
		checks[0] = t.note("%s did not answer a query within %s", name, terminalReplyTimeout).withRemedy("set a theme in the config: its background cannot be asked for")
	case terminal.InTmux(os.Environ()):
		checks = append(checks, t.note("by default tmux keeps Shift+Enter, the window's focus and notifications from its panes").
			withRemedy("set extended-keys and focus-events to on, and allow-passthrough to all, in tmux.conf"))
	case !regexp.MustCompile(`\x1b\[\?\d+u`).MatchString(replies):
		checks = append(checks, t.note("it lacks the kitty keyboard protocol, so Shift+Enter may arrive as Enter").withRemedy("use Ctrl+J for a new line"))
	}
	checks = append(checks, t.ok("a pane calls you by %s", notify.PlanFor(settings.Notify, os.Environ())))
	locale := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG"))
	if !settings.ASCII && !isUTF8(locale) {
		checks = append(checks, t.note("the locale %q is not UTF-8", locale).withRemedy("set LANG to a UTF-8 locale, or ascii = true in the config"))
	}
	return checks
}

func isUTF8(locale string) bool {
	locale = strings.ToLower(locale)
	return strings.Contains(locale, "utf-8") || strings.Contains(locale, "utf8")
}

// ask sends queries to the terminal and reads until the last reply.
func ask(queries string, last *regexp.Regexp) (replies string, answered bool) {
	cooked, err := term.MakeRaw(0)
	if err != nil {
		return "", false
	}
	defer func() { _ = term.Restore(0, cooked) }()
	_, _ = os.Stdout.WriteString(queries)
	buffer := make([]byte, 256)
	deadline := time.Now().Add(terminalReplyTimeout)
	for !last.MatchString(replies) && time.Now().Before(deadline) {
		var input unix.FdSet
		input.Set(0)
		wait := unix.NsecToTimeval(time.Until(deadline).Nanoseconds())
		if ready, _ := unix.Select(1, &input, nil, nil, &wait); ready > 0 {
			n, _ := os.Stdin.Read(buffer)
			replies += string(buffer[:n])
		}
	}
	return replies, last.MatchString(replies)
}
