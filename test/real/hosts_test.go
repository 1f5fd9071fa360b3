//go:build real

package real

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestAnAgentOnAnotherHostIsAnsweredFoundAndResumedFromHere(t *testing.T) {
	t.Parallel()
	far, near := testkit.NewReal(t), testkit.New(t)
	near.Configure(far.ServeSSH("echo 'Welcome to far'").Host("far"))
	pane := near.Open("claude", "--host", "far", "--cwd", "project")
	term := near.Attach("attach", pane)

	near.Run("send", pane, "[wait 1] [run echo marzipan]")
	term.Await("working")
	term.Await("question", "Do you want to proceed?")
	term.Press(testkit.Prefix, "i")
	term.Await("echo marzipan", "allow")
	term.Press("y")
	near.Await(pane, api.StateDone)
	near.Run("close", pane)

	var found struct{ Sessions []struct{ ID, Host string } }
	if near.JSON(&found, "history", "search", "marzipan", "--json"); len(found.Sessions) != 1 || found.Sessions[0].Host != "far" {
		t.Fatalf("the search found %+v", found)
	}
	resumed := near.Run("resume", found.Sessions[0].ID)
	if got := near.Run("send", resumed, "[recall]", "--wait"); !strings.HasPrefix(resumed, "far:") || !strings.Contains(got, "marzipan") {
		t.Errorf("%s recalls %q", resumed, got)
	}
}

func TestALinkThatIsCutMidTurnLosesNothing(t *testing.T) {
	t.Parallel()
	far, near := testkit.NewReal(t), testkit.New(t)
	sshd := far.ServeSSH("")
	near.Configure(sshd.Host("far"))
	pane := near.Open("codex", "--host", "far", "--cwd", "project")
	term := near.Attach("attach", pane)
	near.Run("send", pane, "[slow 3]")
	term.Await("word1")

	sshd.Cut()
	near.AwaitPane(pane, "be stale", func(p api.Pane) bool { return p.StaleSince != nil })
	term.Type("zzz")
	term.Await("was not sent")
	near.Fails(1, "out of reach", "keys", pane, "z")
	far.Await("p1", api.StateDone)
	sshd.Mend()

	near.Run("read", pane) // a call cuts the back-off short
	near.AwaitPane(pane, "be done and current", func(p api.Pane) bool { return p.State == api.StateDone && p.StaleSince == nil })
	term.Await("slow done")
	if strings.Contains(far.Screen("p1"), "zzz") {
		t.Error("keys typed while the link was down arrived")
	}
	near.Eventually("the events should be the host's, once each", func() bool {
		return slices.Equal(eventsOf(near, "far:p1"), eventsOf(far, "p1"))
	})
}

func eventsOf(h *testkit.Home, pane string) (events []string) {
	for line := range strings.Lines(h.Run("events")) {
		var e api.Event
		if json.Unmarshal([]byte(line), &e) == nil && string(e.Pane) == pane {
			events = append(events, fmt.Sprint(e.Time, e.Type, e.State, e.Turn))
		}
	}
	return events
}

func TestAHostThatFailsSaysHowToMendIt(t *testing.T) {
	t.Parallel()
	far, near := testkit.New(t), testkit.New(t)
	sshd := far.ServeSSH("")
	older := far.Write("older", "#!/bin/sh\necho 'hailmux: unknown command \"stdio\"' >&2\nexit 2\n")
	otherKey := near.Path("other-key")
	near.Must(near.Program("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", otherKey))
	near.Configure(sshd.Host("missing") + "command = 'no-such-hailmux'\n" +
		sshd.Host("older") + fmt.Sprintf("command = %q\n", older) +
		strings.Replace(sshd.Host("stranger"), sshd.KnownHosts, os.DevNull, 1) +
		strings.Replace(sshd.Host("locked"), sshd.Key, otherKey, 1))

	for host, remedy := range map[string]string{
		"missing": "install it there", "older": "older than this one", "stranger": "check the key", "locked": "ssh-add",
	} {
		near.Fails(1, remedy, "new", "--host", host)
	}
	near.Open("--", "cat")
}

func TestTheUsersOwnSSHSessionsOutliveALink(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ link, own string }{
		"to the same host":        {"direct", "direct"},
		"to its jump host":        {"behind-one", "direct"},
		"to the first of a chain": {"behind-two", "direct"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			far, near := testkit.New(t), testkit.New(t)
			sshd := far.ServeSSH("")
			port := sshd.Args[slices.Index(sshd.Args, "-p")+1]
			config := near.Write("~/ssh_config", fmt.Sprintf(sharingConfig, port, sshd.Key, sshd.KnownHosts, near.Path("~")))
			near.Configure(fmt.Sprintf("[hosts.far]\nssh = %q\nssh_args = ['-F', %q]\n", c.link, config))
			near.Open("--host", "far", "--", "cat")

			own := near.Terminal(testkit.Window{}, near.Program("ssh", "-F", config, c.own, "echo ready; tr a-z A-Z | head -n 1"))
			own.Await("ready")
			near.Run("server", "stop")
			near.Eventually("the link's processes are gone", func() bool {
				return !slices.ContainsFunc(near.Processes(), func(id proc.ID) bool {
					return slices.ContainsFunc(proc.Args(id.PID), func(arg string) bool { return arg == "-W" || arg == "BatchMode=yes" })
				})
			})
			own.Type("still here\r\x04")
			own.Await("STILL HERE")
		})
	}
}

// sharingConfig names one sshd three times, and shares connections as many users do.
const sharingConfig = `Host behind-one
ProxyJump direct
Host behind-two
ProxyJump behind-one
Host *
HostName 127.0.0.1
Port %s
IdentityFile %s
IdentitiesOnly yes
IdentityAgent none
HostKeyAlias far
UserKnownHostsFile %s
GlobalKnownHostsFile /dev/null
ControlMaster auto
ControlPath %s/%%n
`
