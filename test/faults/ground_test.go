//go:build faults

package faults

import (
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/filelock"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/testkit"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// removeAll tries again if the server writes a file meanwhile.
func removeAll(h *testkit.Home, path string) {
	h.Eventually(path+" is removed", func() bool { return os.RemoveAll(path) == nil })
}

func awaitFiles(h *testkit.Home, patterns ...string) {
	for _, pattern := range patterns {
		h.Eventually(pattern+" is there", func() bool {
			found, _ := filepath.Glob(pattern)
			return len(found) > 0
		})
	}
}

func TestAgentsLiveOnWhateverIsDeleted(t *testing.T) {
	t.Parallel()
	for _, deleted := range []string{".", "state/socket", "state/bin", "state/turns", "data"} {
		t.Run(deleted, func(t *testing.T) {
			t.Parallel()
			h := testkit.New(t, testkit.Old) // Only hooks say what this agent does.
			pane := h.Open("claude", "--name", "worker")
			first := h.Run("send", pane, "[say one]")
			h.Run("result", pane, "--wait")
			shell := h.Open()
			h.Run("keys", shell, "echo before-$((1+1))", "Enter")
			h.AwaitText(shell, "before-2")
			before := h.Pane(pane)
			_, keeper := h.Server()
			state := h.Dirs.State
			stored := []string{
				h.Dirs.Socket(), h.Dirs.Binary(), h.Dirs.Log(), state + "/lock", state + "/events.jsonl", state + "/panes/desk.json",
				state + "/panes/" + pane + ".json", state + "/turns/" + pane, state + "/output/" + shell,
				state + "/wiring/" + pane + "/*/hooks/hooks.json", state + "/wiring/shims-*/claude",
				h.Dirs.Data + "/launches/*.json",
			}
			awaitFiles(h, stored...)

			removeAll(h, filepath.Join(h.Dirs.Config, deleted))

			awaitFiles(h, stored...) // No command has asked for them.
			if deleted == "." {
				awaitFiles(h, state+"/screens/"+shell)
			}
			h.Run("keys", shell, "echo after-$((1+1))", "Enter")
			h.AwaitText(shell, "after-2")
			h.CrashServer()
			if _, now := h.Server(); now != keeper || *h.Pane("worker").PID != *before.PID {
				t.Fatalf("the keeper or the agent is another: %+v", h.Pane("worker"))
			}
			if got := h.Run("result", pane, "--turn", first); got != "one" {
				t.Errorf("the earlier turn's answer is %q", got)
			}
			h.Run("send", pane, "[say two]", "--wait")
			h.AwaitPane(pane, "have the message of a hook", func(p api.Pane) bool { return p.LastMessage == "two" })
			if screen := h.Screen(shell); !strings.Contains(screen, "before-2") || !strings.Contains(screen, "after-2") || strings.Contains(screen, "missing") {
				t.Errorf("the shell shows:\n%s", screen)
			}
			if found := h.Run("history", "search", "two"); !strings.Contains(found, "claude") {
				t.Errorf("history has:\n%s", found)
			}
			if said := h.Try("server", "status").Stderr; said != "" {
				t.Errorf("the status says %q", said)
			}
		})
	}
}

func TestACommandRightAfterADeletionReachesTheSameServer(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	// This home's socket is in the folder for those that are too deep, which others share.
	h.Dirs = home.Under(filepath.Join(h.Dir, strings.Repeat("deep ", 40)))
	h.Setenv(home.EnvHome, h.Dirs.Config)
	h.Open("--name", "first", "--", "cat")
	server, keeper := h.Server()

	must(t, os.Remove(h.Dirs.Socket()))
	if listed := h.Run("ls"); !strings.Contains(listed, "first") {
		t.Errorf("without a socket, the panes are:\n%s", listed)
	}
	removeAll(h, h.Dirs.State)
	must(t, os.Remove(h.Dirs.Socket()))
	h.Open("--", "cat")

	if now, _ := h.Server(); now != server || len(h.Panes()) != 2 {
		t.Errorf("another server has answered, with the panes %+v", h.Panes())
	}
	must(t, os.Remove(h.Dirs.Socket()))
	h.Run("server", "stop")
	h.Eventually("the keeper has ended", func() bool { return !keeper.Alive() })
}

func TestTheKeeperPutsBackWhatAServerNeedsToStart(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	before := h.Pane(h.Open("--", "cat"))
	server, _ := h.Server()
	server.Signal(syscall.SIGSTOP)

	removeAll(h, h.Dirs.State)
	h.Kill(server)

	h.Run("server", "start")
	if after := h.Pane(before.ID); *after.PID != *before.PID {
		t.Errorf("the pane is now %+v", after)
	}
}

func TestTheServerStaysWhileAPaneCannotBeSaved(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("--", "cat")
	record := filepath.Join(h.Dirs.State, "panes", pane+".json")
	h.Eventually("a folder takes the record's place", func() bool { return os.RemoveAll(record) == nil && os.Mkdir(record, 0o700) == nil })

	for _, command := range [][]string{{"restart", pane}, {"server", "restart"}, {"server", "stop"}} {
		if said := h.Try(command...).Stderr; !strings.Contains(said, "cannot be saved") {
			t.Errorf("%s says %q", command, said)
		}
	}

	restarted := h.Pane(pane)
	must(t, os.Remove(record))
	h.Run("server", "restart")
	if now := h.Pane(pane); now.PID == nil || *now.PID != *restarted.PID {
		t.Errorf("the pane is now %+v", now)
	}
}

func TestAForgottenSessionStaysSoWhenTheDataFolderIsDeleted(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Open("--", "cat")
	id := h.Past("claude", 0, "fix the invoices")
	h.Run("history", "forget", id)
	// The server reads new marks a moment later, or for a search.
	_, err := testkit.Call(h, api.HistorySearch, api.SearchParams{Scope: api.ScopeLocal})
	must(t, err)

	removeAll(h, h.Dirs.Data)

	awaitFiles(h, filepath.Join(h.Dirs.Data, "marks.json"))
	if found := h.Run("history", "search", "invoices", "--json"); strings.Contains(found, id) {
		t.Errorf("it is back: %s", found)
	}
}

// macOS refuses a caller when the backlog is full, just as a socket with no listener does.
func TestAHookThatARunningServerRefusesIsKept(t *testing.T) {
	t.Parallel()
	h := testkit.New(t, testkit.Old)
	pane := h.Open("claude")
	h.Run("send", pane, "[wait 1] [say finished]")
	h.Await(pane, api.StateWorking)
	server, _ := h.Server()
	server.Signal(syscall.SIGSTOP)
	defer server.Signal(syscall.SIGCONT)

	must(t, os.Remove(h.Dirs.Socket()))
	refusing, err := net.ListenUnix("unix", &net.UnixAddr{Name: h.Dirs.Socket()})
	must(t, err)
	refusing.SetUnlinkOnClose(false)
	must(t, refusing.Close())
	awaitFiles(h, filepath.Join(h.Dirs.State, "spool", "*.json"))
	server.Signal(syscall.SIGCONT)

	h.AwaitPane(pane, "have the hook's message", func(p api.Pane) bool { return p.LastMessage == "finished" })
}

func TestTheInstalledBinaryCanBeWrittenOver(t *testing.T) {
	t.Parallel()
	h := testkit.New(t, testkit.Old)
	installed := h.Path("~/hailmux")
	h.Must(h.Program("cp", testkit.Binary(t), installed))
	pane := h.Must(h.Program(installed, "new", "claude"))
	h.Must(h.Program(installed, "server", "restart"))

	h.Must(h.Program("cp", h.Write("~/other", "#!/bin/sh\nexit 1\n"), installed))

	h.CrashServer()
	h.Run("send", pane, "[say unharmed]", "--wait")
	h.AwaitPane(pane, "have the message of a hook", func(p api.Pane) bool { return p.LastMessage == "unharmed" })
}

func TestSearchGoesOnWhenTheLogOfTheIndexIsDeleted(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Open("--", "cat")
	for _, word := range []string{"apples", "pears", "plums"} {
		id := h.Past("claude", 0, word)
		inServer := func() {
			results, err := testkit.Call(h, api.HistorySearch, api.SearchParams{Query: api.Query{Text: word}})
			if err != nil || len(results.Sessions) != 1 {
				t.Fatalf("the server finds %+v, %v", results, err)
			}
		}
		inServer()

		must(t, os.Remove(filepath.Join(h.Dirs.Cache, "index-2.db-wal")))

		if found := h.Run("history", "search", word, "--json"); !strings.Contains(found, id) {
			t.Errorf("a command finds %s", found)
		}
		inServer()
	}
}

func TestAMachineThatSharesAHomeGetsAServerOfItsOwn(t *testing.T) {
	t.Parallel()
	for sign, leave := range map[string]func(*testing.T, *testkit.Home){
		"a claim": func(_ *testing.T, h *testkit.Home) {
			h.Write(h.Dirs.State+"/machine.json", `{"version":1,"machine":"elsewhere","ownDisk":false}`)
		},
		"only the lock of a release": func(t *testing.T, h *testkit.Home) {
			must(t, os.Remove(h.Dirs.State+"/machine.json"))
			held, err := filelock.Try(h.Dirs.State + "/lock")
			must(t, err)
			t.Cleanup(func() { held.Close() })
		},
	} {
		t.Run(sign, func(t *testing.T) {
			t.Parallel()
			h := testkit.New(t)
			theirs := h.Dirs.State + "/panes/" + h.Open("--name", "theirs", "--", "cat") + ".json"
			h.Run("server", "stop")
			stored := h.Read(theirs)
			leave(t, h)

			if got := h.Run("run", "[say hello]"); got != "hello" {
				t.Errorf("the answer is %q", got)
			}
			h.Run("new", "--name", "ours", "--", "sh", "-c", "hailmux ls > listed; cat")

			h.Eventually("a pane reaches its own server", func() bool { return strings.Contains(h.Read("listed"), "ours") })
			if listed := h.Run("ls"); strings.Contains(listed, "theirs") || !strings.Contains(listed, "ours") {
				t.Errorf("the panes are:\n%s", listed)
			}
			if h.Read(theirs) != stored {
				t.Error("the other machine's pane was changed")
			}
		})
	}
}

func TestTheKeeperLeavesASessionThatALogoutEnds(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		kills, lingers, scopeExit string
		leaves                    bool
		notice                    string
	}{
		"logind ends nothing": {"false", "false", "0", false, ""},
		"the user lingers":    {"true", "true", "0", true, ""},
		"the user does not":   {"true", "false", "0", true, "loginctl enable-linger"},
		"no service manager":  {"true", "true", "1", false, "no bus"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := testkit.New(t)
			h.Setenv("XDG_RUNTIME_DIR", h.Dir)
			h.Write(h.Bin+"/busctl", `#!/bin/sh
case "$*" in
*Linger) echo '{"type":"b","data":`+c.lingers+`}' ;;
*) printf '%s\n' '{"type":"b","data":`+c.kills+`}' '{"type":"as","data":[]}' '{"type":"as","data":["root"]}' ;;
esac`)
			h.Write(h.Bin+"/systemd-run", `#!/bin/sh
[ `+c.scopeExit+` = 0 ] || { echo no bus >&2; exit 1; }
[ "$1 $2" = "--user --scope" ] || exit 2
while [ "$1" != -- ]; do shift; done
shift
echo $$ > ~/in-scope
exec "$@"`)

			said := h.Try("server", "start").Stderr

			h.Open("--", "cat")
			_, keeper := h.Server()
			if inScope := strings.TrimSpace(h.Read("~/in-scope")) == strconv.Itoa(keeper.PID); inScope != c.leaves {
				t.Errorf("the keeper is in a scope of its own: %v", inScope)
			}
			if (said == "") != (c.notice == "") || !strings.Contains(said, c.notice) {
				t.Errorf("the start says %q", said)
			}
		})
	}
}
