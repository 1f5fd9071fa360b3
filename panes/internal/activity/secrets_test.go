package activity

import (
	"testing"

	"github.com/hailmux/hailmux/internal/api"
)

func TestAFailuresOutputLosesItsSecretsAndKeepsItsErrors(t *testing.T) {
	s := newShell(Patterns{FailOn: "Failed"})
	s.run("serve")
	s.print("+ API_KEY=hunter2\nunexpected token: }\nFailed to reach postgres://me:hunter2@db\n")
	const line = "Failed to reach postgres://me:…@db"
	want := api.CommandFailure{Command: "serve", Cwd: "/app", Summary: line, Output: "+ API_KEY=…\nunexpected token: }\n" + line}
	if got := *s.failure(); got != want {
		t.Errorf("got %+v", got)
	}
}

func TestAfterARestartOfTheServerAFailureHasNothingFromAboveItsCommand(t *testing.T) {
	for line, want := range map[string]string{"make": "broken\n$", "login --password hunter2": "broken\n$", " login hunter2": ""} {
		s := newShell(Patterns{})
		s.print("private\n$ ")
		s.run(line)
		s.listener.Begin(Program{Secret: secret}, Patterns{})
		s.print("broken\n")
		s.finish(1)
		if got := s.failure().Output; got != want {
			t.Errorf("the output of %q is %q", line, got)
		}
	}
}
