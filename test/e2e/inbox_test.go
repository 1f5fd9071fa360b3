package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestTheInboxAllowsDeniesAndRepliesByKeys(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	first, second := h.Open("claude"), h.Open("codex")
	h.Run("send", first, "[run touch allowed]")
	h.Await(first, api.StateQuestion)
	h.Run("send", second, "[write denied.txt]")
	h.Await(second, api.StateQuestion)
	term := h.Attach("attach", h.Open())

	term.Press(testkit.Prefix, "i")
	term.Await("2 waiting", "Run this command?")
	term.Press("y")
	h.Await(first, api.StateDone)
	term.Press("Tab", "n")
	h.Await(second, api.StateIdle)
	if h.Read("denied.txt") != "" {
		t.Error("the denied file was written")
	}

	term.Await("1 waiting")
	term.Type("\tr[say thanks]\r")
	h.AwaitPane(first, "answer the reply", func(p api.Pane) bool { return p.LastMessage == "thanks" && p.Unseen })
	term.Await("replied", "1 waiting")
	term.Press("Tab", "x")
	h.AwaitPane(first, "be dismissed", func(p api.Pane) bool { return !p.Unseen && len(p.Inbox) == 0 })
}

func TestTheInboxPicksAnOptionByMouse(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("claude")
	term := h.Attach("attach", h.Open())
	term.Press(testkit.Prefix, "i")
	term.Await("Nobody is waiting")

	h.Run("send", pane, "[ask]")
	term.Click(term.Find("2 Blue"))
	h.AwaitText(pane, "answer: Blue")
	term.Await("chose Blue")
}

// awaitInbox waits until the inbox holds just these kinds of item, and returns the items.
func awaitInbox(h *testkit.Home, kinds ...api.ItemKind) (items []api.Item) {
	h.Eventually(fmt.Sprint("the inbox should hold ", kinds), func() bool {
		var err error
		items, err = testkit.Call(h, api.Inbox, api.InboxParams{})
		return err == nil && slices.EqualFunc(items, kinds, func(item api.Item, kind api.ItemKind) bool { return item.Kind == kind })
	})
	return items
}

func TestTheInboxAndItsMarksOutlastALookACrashAndAReboot(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Configure("[notify]\ncommand = 'cat >> ~/alerts'")
	failed, finished, dismissed := h.Open("claude"), h.Open("codex", "--name", "cache"), h.Open("claude")
	h.Try("send", failed, "[fail 500]", "--wait")
	h.Run("send", finished, "[say cached]", "--wait")
	h.Run("send", dismissed, "hello", "--wait")
	before := awaitInbox(h, api.ItemError, api.ItemDone, api.ItemDone)
	h.Run("inbox", "dismiss", before[2].ID)
	term := h.Attach("attach", failed)
	h.AwaitPane(failed, "be read", func(p api.Pane) bool { return !p.Unseen && !p.Inbox[0].Unread })
	term.Detach()
	h.Run("inbox", "snooze", before[1].ID, "--for", "0.05")
	h.Eventually("the snooze should end with a call", func() bool {
		return strings.Contains(h.Read("~/alerts"), `"title":"cache waits for you","body":"cached"`)
	})

	h.CrashServer()
	h.Write(h.Dirs.State+"/presence.json", fmt.Sprintf(`{"version":1,"usedAt":%q}`, time.Now().Add(-5*time.Hour).Format(time.RFC3339)))
	h.Reboot()
	for i, item := range awaitInbox(h, api.ItemError, api.ItemDone) {
		if item.ID != before[i].ID || item.Text != before[i].Text || item.Unread != (item.Pane == finished) {
			t.Errorf("%+v has become %+v", before[i], item)
		}
	}
	term = h.Attach()
	term.Press(testkit.Prefix, "i")
	term.Await("Away 5 hours: 1 failure, 1 finished")
}

func TestAMergeDealsWithAFinishedTurnAndItsWork(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Git("init", "-q", "-b", "main")
	h.Git("commit", "-q", "--allow-empty", "-m", "Begin")
	pane := h.Open("claude", "--worktree", "fix")
	folder := h.Pane(pane).Cwd
	h.Open("--cwd", folder)
	h.Write(folder+"/new.txt", "new\n")
	h.Run("send", pane, "hello", "--wait")
	work := awaitInbox(h, api.ItemDone, api.ItemUnmerged)[1]
	h.Run("server", "restart")
	if now := awaitInbox(h, api.ItemDone, api.ItemUnmerged)[1]; now.ID != work.ID {
		t.Errorf("after a restart, %+v has become %+v", work, now)
	}
	h.Run("merge", pane, "-m", "Add a file")
	awaitInbox(h)
}

func TestTheInboxAloneFitsAPhoneAndTouchesNoPane(t *testing.T) {
	t.Parallel()
	near, far := testkit.NewLinked(t)
	asleep := near.Open("claude", "--name", "asleep")
	near.Run("send", asleep, "[say finished]", "--wait")
	near.Reboot()
	before := near.Await(asleep, api.StateSuspended)
	asking := near.Open("codex", "--host", "far", "--cwd", "project")
	near.Run("send", asking, "[run echo walrus]")
	awaitInbox(near, api.ItemQuestion, api.ItemDone)

	phone := near.AttachIn(testkit.Window{Cols: 40, Rows: 24}, "inbox")
	phone.Await("1 of 2", "echo walrus", "far:project")
	phone.Click(phone.Find("y allow"))
	far.Await("p1", api.StateDone)
	items := awaitInbox(near, api.ItemDone, api.ItemDone)
	near.Run("inbox", "dismiss", items[1].ID)
	awaitInbox(far)

	near.Run("server", "restart")
	phone.Await("1 of 1", "asleep")
	phone.Press("x")
	phone.Await("Nothing waits")
	phone.Press("q")
	if code := phone.Exit(); code != 0 {
		t.Errorf("it exited %d", code)
	}
	if after := near.Pane(asleep); after.State != api.StateSuspended || after.Cols != before.Cols || after.Rows != before.Rows {
		t.Errorf("the pane is %s at %dx%d", after.State, after.Cols, after.Rows)
	}
}
