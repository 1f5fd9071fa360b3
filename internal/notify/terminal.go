package notify

import (
	"fmt"
	"strings"

	"github.com/hailmux/hailmux/internal/config"
)

// Sequence returns what makes a terminal raise the alert: the notification
// sequence of the terminal that getenv describes, the bell, both or nothing.
func (a Alert) Sequence(want config.Notify, getenv func(string) string) string {
	var sequence string
	if want.Terminal {
		sequence = a.notification(getenv)
	}
	if want.Bell {
		sequence += "\a"
	}
	return sequence
}

// notification picks one sequence, since a terminal that knows two would
// notify twice.
func (a Alert) notification(getenv func(string) string) string {
	term := getenv("TERM")
	knowsOSC777 := strings.HasPrefix(term, "foot") || strings.HasPrefix(term, "rxvt") ||
		getenv("VTE_VERSION") != "" || getenv("KONSOLE_VERSION") != ""
	switch {
	case strings.Contains(term, "kitty"):
		title := fmt.Sprintf("\x1b]99;i=%d:d=0;%s\x1b\\", a.Seq, a.Title)
		body := fmt.Sprintf("\x1b]99;i=%d:p=body;%s\x1b\\", a.Seq, a.Body)
		return title + body
	case knowsOSC777:
		field := strings.NewReplacer(";", ",") // A semicolon would end the field.
		return "\x1b]777;notify;" + field.Replace(a.Title) + ";" + field.Replace(a.Body) + "\x1b\\"
	}
	// The fixed start keeps a name such as "4;1" from reading as a subcommand.
	return "\x1b]9;hailmux: " + strings.TrimSuffix(a.Title+": "+a.Body, ": ") + "\x1b\\"
}
