//go:build faults

package faults

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/hailmux/hailmux/internal/testkit"
)

// confined prepares a script that runs as root in namespaces of its own, where
// it can set limits and mount disks for itself alone.
func confined(t *testing.T, h *testkit.Home, namespaces uintptr, script string) *exec.Cmd {
	prepare := func(script string) *exec.Cmd {
		cmd := h.Program("sh", "-ec", script)
		cmd.SysProcAttr = &syscall.SysProcAttr{
			Cloneflags:  syscall.CLONE_NEWUSER | namespaces,
			UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
		}
		return cmd
	}
	// Some systems allow the namespace, but give its root no rights.
	if err := prepare("echo 0 > /proc/sys/user/max_inotify_watches").Run(); err != nil {
		t.Skipf("this system has no user namespaces: %v", err)
	}
	return prepare(script)
}

func TestWithNoWatchLeftTheConfigAndTheSocketStillComeBack(t *testing.T) {
	t.Parallel()
	for _, limit := range []string{"max_inotify_watches", "max_inotify_instances"} {
		t.Run(limit, func(t *testing.T) {
			t.Parallel()
			h := testkit.New(t)
			h.Must(confined(t, h, 0, "echo 0 > /proc/sys/user/"+limit+"; hailmux new --name first -- cat"))
			setting := "fs.inotify." + strings.Replace(limit, "inotify", "user", 1)
			h.Eventually("the status names "+setting, func() bool { return strings.Contains(h.Try("server", "status").Stderr, setting) })

			h.Configure(`shell = ["sh", "-c", "echo configured; cat"]`)
			h.Eventually("a new pane has the new shell", func() bool {
				pane := h.Open()
				defer h.Run("close", pane)
				return strings.Contains(h.Screen(pane), "configured")
			})

			must(t, os.Remove(h.Dirs.Socket()))
			if listed := h.Run("ls"); !strings.Contains(listed, "first") {
				t.Errorf("the panes are:\n%s", listed)
			}
		})
	}
}

func TestOnAFullDiskHistorySearchesWhatItHasAndLosesNothing(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	older := h.Past("claude", 0, "fix the invoices")
	newer := h.Past("claude", 0, "send the invoices")
	must(t, os.MkdirAll(h.Dirs.Cache, 0o700))

	found := h.Must(confined(t, h, syscall.CLONE_NEWNS, `
		cache=$HAILMUX_HOME/cache
		mount -t tmpfs -o size=2m tmpfs "$cache"
		newer=$(find ~/.claude -name `+newer+`.jsonl)
		mv "$newer" held
		hailmux history sync > /dev/null
		cat /dev/zero > "$cache/filler" || true
		hailmux history show `+older+` > shown
		mv held "$newer"
		hailmux history search invoices --json > found 2> said
		rm "$cache/filler"
		hailmux history search invoices --json`))

	if !strings.Contains(h.Read("shown"), "fix the invoices") || !strings.Contains(h.Read("found"), older) || !strings.Contains(h.Read("said"), "the disk is full") {
		t.Errorf("on the full disk it shows %q, finds %q and says %q", h.Read("shown"), h.Read("found"), h.Read("said"))
	}
	if !strings.Contains(found, older) || !strings.Contains(found, newer) {
		t.Errorf("with room again it finds %s", found)
	}
}
