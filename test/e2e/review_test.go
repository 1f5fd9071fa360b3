package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestCommentsAndMarksOutlastACrashAndTheCommentsGoAsOnePrompt(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("claude")
	term := h.Attach()
	term.Press(testkit.Prefix, "g")
	term.Await("No changes")

	h.Write("a.txt", "alpha\nbeta\n")
	h.Write("b.txt", "gamma\ndelta\n"+strings.Repeat("x", 3000))
	term.Press("r")
	term.Await("0 of 2 files viewed", "+ alpha")
	term.Type("vjcwhy these?\r ")
	term.Await("+ delta")
	term.Click(term.Find("+ delta"))
	term.Click(term.Find("+ delta"))
	term.Type("and this?\r")
	term.Await("┃ and this?")
	term.Press("G")
	term.Await("not shown]")
	term.Detach()

	h.CrashServer()
	term = h.Attach()
	term.Await("claude")
	term.Press(testkit.Prefix, "g")
	term.Await("1 of 2 files viewed", "┃ why these?", "send 2 comments")
	term.Type("Sq")
	h.AwaitPane(pane, "get both comments", func(p api.Pane) bool {
		return strings.Contains(string(p.LastMessage), "a.txt:1-2") && strings.Contains(string(p.LastMessage), "b.txt:2")
	})

	h.Write("a.txt", "alpha\nbeta\nlater\n")
	term.Press(testkit.Prefix, "g", "3")
	term.Await("0 of 2 files viewed")
	term.Press("2")
	term.Await("0 of 1 file viewed", "+ later", "2   beta")
}

func TestAHunkIsRevertedAndATurnUndoneAndRedoneFromTheReview(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	const middle = "2\n3\n4\n5\n6\n7\n8\n9\n"
	h.Write("a", "one\n"+middle+"ten\n")
	pane := h.Open("claude")
	runInTurn(h, pane, "seq 10 > a")
	term := h.Attach()
	holds := func(want string) {
		t.Helper()
		if got := h.Read("a"); got != want {
			t.Fatalf("the file has %q, want %q", got, want)
		}
	}
	term.Press(testkit.Prefix, "g", "1")
	term.Await("turn 1 of 1", "- ten")
	term.Type("]Uy")
	term.Await(`Reverted a hunk of "a".`)
	term.Type("[Uy")
	h.Eventually("the first hunk is reverted too", func() bool { return h.Read("a") == "one\n"+middle+"ten\n" })

	h.Write("a", "mine\n"+middle+"ten\n")
	term.Type("u")
	term.Await(`"a" changed since, and cannot be merged.`, "Undo it anyway")
	term.Press("a")
	term.Await(`Later edits to "a" were set aside`, "undone")
	holds("one\n" + middle + "ten\n")
	term.Press("R")
	term.Await(`Brought back the changes to "a".`)
	holds("mine\n" + middle + "ten\n")
}

func TestWorkIsLandedFromTheReviewWhichClosesWithItsPane(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("claude", "--worktree", "topic")
	runInTurn(h, pane, "seq 2000 > numbers")
	term := h.Attach()
	term.Await("topic")
	term.Press(testkit.Prefix, "g")
	term.Await("4 Branch", "1 + 1")
	term.Press("G")
	term.Await("2000 + 2000")
	term.Press("m")
	term.Await("into main")
	term.Press("Escape")
	term.Await("2000 + 2000")
	h.Run("close", pane)
	term.AwaitGone("4 Branch")
}

func TestTheReviewComesBackFromTheEditor(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	editor := h.Write("~/editor", "#!/bin/sh\necho \"editing at $1\"\nread -r line\necho \"$line\" >> \"$2\"\n")
	if err := os.Chmod(editor, 0o700); err != nil {
		t.Fatal(err)
	}
	h.Setenv("EDITOR", editor)
	h.Write("$(exit) it's.txt", "alpha\nbeta\n")
	h.Open("claude")
	term := h.Attach()
	term.Press(testkit.Prefix, "g")
	term.Await("+ beta")
	term.Type("je")
	term.Await("editing at +2")
	term.Type("by hand\r")
	term.Await("+ by hand")
	awaitPanes(h, 1)
}

// BenchmarkReview times the whole way from a key to the terminal's screen, git included:
// until a diff opens, from then until the rest of it is there, and then for one more key.
func BenchmarkReview(b *testing.B) {
	const changedLines = 10000
	version := func(call string) string {
		var text strings.Builder
		for i := range changedLines {
			fmt.Fprintf(&text, "\tif err := cache.%s(key, items[%d]); err != nil { return retry(err, 3) }\n", call, i)
		}
		return text.String()
	}
	h := testkit.New(b)
	h.Write("cache.go", version("Put"))
	h.Git("add", ".")
	h.Git("commit", "-m", "cache")
	h.Write("cache.go", version("Set"))
	term := h.AttachIn(testkit.Window{Cols: 200, Rows: 50}, "attach", h.Open("--", "cat"))
	term.Await("cat")

	times := map[string][]time.Duration{}
	// Await looks less and less often, which would count as time.
	measure := func(name, text string, keys ...string) {
		start := time.Now()
		term.Press(keys...)
		for !strings.Contains(term.Text(), text) {
			if time.Since(start) > testkit.Patience {
				b.Fatalf("%q never showed", text)
			}
			time.Sleep(time.Millisecond)
		}
		times[name] = append(times[name], time.Since(start))
	}
	for b.Loop() {
		start := time.Now()
		h.Git("diff")
		times["git-diff"] = append(times["git-diff"], time.Since(start))
		measure("open", "Put(key, items[0])", testkit.Prefix, "g")
		measure("rest", "Set(key, items[9999])", "G")
		measure("key", "Put(key, items[0])", "g")
		term.Press("q")
		term.AwaitGone("items[")
	}
	for name, all := range times {
		slices.Sort(all)
		b.ReportMetric(all[len(all)/2].Seconds()*1000, name+"-p50-ms")
	}
}
