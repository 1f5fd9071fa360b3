//go:build real

package release

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/testkit"
)

func TestARunningReleaseIsUpgradedWithNothingLost(t *testing.T) {
	t.Parallel()
	testkit.EachAgent(t, func(t *testing.T, agent string) {
		Upgrade(t, testkit.New(t), agent)
	})
}

// With no status sequences, the state rests on what the release learnt from hooks.
func TestAnUpgradeKeepsWhatOnlyHooksSaid(t *testing.T) {
	t.Parallel()
	Upgrade(t, testkit.New(t, testkit.Old), "claude")
}

func TestTheReleasesKeeperGoesOnServingTheNewServer(t *testing.T) {
	t.Parallel()
	s := startScene(t, testkit.New(t), "claude")
	before := s.view()
	s.upgrade()

	s.Run("server", "restart") // The new server asks for its successor by its exit code.
	s.Kill(s.Identify(int(s.status().Get("pid").Int())))

	s.equal("the warnings", s.status().Get("warnings"), "[]")
	time.Sleep(settleTime)
	s.awaitView(before, s.view)
	s.checkInstalled(testkit.Binary(t))
	s.finish()
	s.Run("server", "stop")
	s.Eventually("the keeper and the panes have ended", func() bool { return len(s.Processes()) == 0 })
}

// That keeper cannot be given a new socket or lock, so each server makes its own.
func TestUnderTheReleasesKeeperADeletedStateFolderComesBack(t *testing.T) {
	t.Parallel()
	s := startScene(t, testkit.New(t), "claude")
	before := s.view()
	s.upgrade()
	keeper := s.status().Get("keeperPid").Int()
	time.Sleep(settleTime)

	s.Eventually("the folder is removed", func() bool { return os.RemoveAll(s.Dirs.State) == nil })
	s.Run("server", "restart")
	s.Kill(s.Identify(int(s.status().Get("pid").Int())))
	s.Run("server", "start")

	s.equal("the keeper", s.status().Get("keeperPid").Raw, keeper)
	s.equal("the warnings", s.status().Get("warnings"), "[]")
	s.awaitView(before, s.view)
	s.checkInstalled(testkit.Binary(t))
	s.Run("answer", "asking", "allow")
	s.equal("the last queued answer", s.answerOf("asking", "t4"), "third")
	s.await("asking", "lastMessage", "third")
	s.Run("server", "stop")
	s.Eventually("the keeper and the panes have ended", func() bool { return len(s.Processes()) == 0 })
}

func TestAHostsPanesAndEventsOutlastTheUpgradeOfEachSide(t *testing.T) {
	t.Parallel()
	far := startScene(t, testkit.New(t), "claude")
	near := scene{home: home{testkit.New(t), t}}
	near.install(far.release)
	near.Write(near.Bin+"/ssh", fmt.Sprintf("#!/bin/sh\n[ -e ~/down ] && exit 255\nexec env -i '%s' hailmux stdio\n", strings.Join(far.Env, "' '")))
	near.Run("hosts", "add", "far", "dev@far")
	near.Run("server", "start")
	question := near.await("far:asking", "state", "question").Get("question.id").Str
	near.await(near.Run("new", "--host", "far", "--", "cat"), "state", "idle")
	const identities = "#.[id,name,host,agent,cwd]"
	before := near.json("ls", "--json").Get(identities)

	near.Write("~/down", "")
	near.upgrade()

	near.equal("the panes of a host that is out of reach", near.json("ls", "--json").Get(identities), before)
	far.Run("answer", "asking", "allow", "--question", question)
	far.answerOf("asking", "t4")
	near.check(os.Remove(near.Path("~/down")))
	near.await("far:asking", "lastMessage", "third")
	near.equal("an answer from the release", near.Run("send", "far:asking", "[say old host]", "--wait"), "old host")
	far.upgrade()
	near.await("far:asking", "staleSince", "")
	near.equal("an answer from the new server", near.Run("send", "far:asking", "[say new host]", "--wait"), "new host")

	var ended []string
	near.Eventually("the last turn's end has come over", func() bool {
		ended = nil
		for _, event := range near.events() {
			if event.Get("type").Str == "turn.ended" && event.Get("pane").Str == "far:p1" {
				ended = append(ended, event.Get("turn").Str)
			}
		}
		return slices.Contains(ended, "t6")
	})
	near.equal("the turns that ended since the host was added", ended, "[t2 t3 t4 t5 t6]")
}

func TestANewBinaryThatFailsToStartLeavesTheStateUntouched(t *testing.T) {
	t.Parallel()
	s := startScene(t, testkit.New(t), "claude")
	before := s.view()
	// The binary under test gets the socket in place of its link to the keeper. It
	// can read all that is stored, but fails when it reports that it is ready.
	failing := s.Write("~/failing", fmt.Sprintf(`#!/bin/sh
cp -R '%[1]s' "$HOME/before"
'%[2]s' "$@" 5<&4
code=$?
cp -R '%[1]s' "$HOME/after"
exit $code
`, s.Dirs.State, testkit.Binary(t)))

	s.call("server.restart", object{"binary": failing})

	s.awaitRollback()
	stored, left := s.storedFiles("~/before"), s.storedFiles("~/after")
	if stored["panes/desk.json"] == nil {
		t.Fatalf("the copy of the state holds only %v", stored)
	}
	for _, change := range append(differences("", stored, left), differences("", left, stored)...) {
		t.Errorf("the binary that failed changed a file: %.300s", change)
	}
	s.awaitView(before, s.view)
	s.finish()
}

// The keeper brings the release back when a new server crashes in its first
// five seconds. Until then, the state must stay one that the release can read.
func TestTheReleaseComesBackWhenTheNewServerCrashesAtOnce(t *testing.T) {
	t.Parallel()
	s := startScene(t, testkit.New(t), "claude")
	before := s.view()
	s.install(testkit.Binary(t))
	s.Run("server", "restart")
	server := s.Identify(int(s.status().Get("pid").Int()))

	server.Signal(syscall.SIGQUIT) // Go ends as it does after a panic.
	s.check(server.Wait(t.Context()))

	s.install(s.release)
	s.awaitRollback()
	s.awaitView(before, s.view)
	s.upgrade()
	s.awaitView(before, s.view)
	s.finish()
}

// The release reads no log of output, so it must find screens that are stored whole.
func TestTheReleaseThatComesBackShowsWhatTheNewServerRead(t *testing.T) {
	t.Parallel()
	s := startScene(t, testkit.New(t), "claude")
	pane := s.Run("new", "--", "cat")
	s.install(testkit.Binary(t))
	s.Run("server", "restart")
	server := s.Identify(int(s.status().Get("pid").Int()))
	s.Run("keys", pane, "meanwhile")
	s.Eventually("the screen is stored", func() bool { return strings.Contains(s.Read(s.Dirs.State+"/screens/"+pane), "meanwhile") })

	server.Signal(syscall.SIGQUIT)
	s.check(server.Wait(t.Context()))

	s.install(s.release)
	s.awaitRollback()
	s.Run("keys", pane, ", then")
	s.AwaitText(pane, "meanwhile, then")
	s.upgrade()
	s.equal("the screen after the next upgrade", s.Run("read", pane), "meanwhile, then")
}

func (s scene) awaitRollback() {
	s.t.Helper()
	warnings := s.status().Get("warnings").Array()
	if len(warnings) != 1 || !strings.Contains(warnings[0].Str, "the previous one is back") {
		s.t.Fatalf("the warnings are %v", warnings)
	}
	s.checkInstalled(s.release)
	time.Sleep(settleTime)
}

// storedFiles returns the content of each file in a copy of the state folder, but for the binaries and the log.
func (s scene) storedFiles(dir string) object {
	s.t.Helper()
	files := object{}
	s.check(filepath.WalkDir(s.Path(dir), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := strings.TrimPrefix(path, s.Path(dir)+"/")
		// A server that ends may leave half of a second copy, which any start clears away.
		isStored := name != "server.log" && !strings.HasPrefix(name, "bin/") && !strings.HasSuffix(name, ".tmp")
		if entry.Type().IsRegular() && isStored {
			files[name] = s.Read(path)
		}
		return nil
	}))
	return files
}
