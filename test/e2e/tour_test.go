package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/testkit"
)

// tour follows docs/tour.md in a terminal. Each step must be on the page,
// after the step before it, so neither can change without the other.
type tour struct {
	t      *testing.T
	term   *testkit.Terminal
	unread string
}

func (r *tour) read(words string) {
	r.t.Helper()
	_, rest, found := strings.Cut(r.unread, words)
	if !found {
		r.t.Fatalf("the tour does not go on with %q", words)
	}
	r.unread = rest
}

// press takes keys as the page writes them, such as "^Q n".
func (r *tour) press(keys string) {
	r.t.Helper()
	r.read("`" + keys + "`")
	r.term.Press(strings.Fields(strings.ReplaceAll(keys, "^Q", testkit.Prefix))...)
}

func (r *tour) write(text string) {
	r.t.Helper()
	r.read("`" + text + "`")
	r.term.Type(text)
}

func (r *tour) see(text string) {
	r.t.Helper()
	r.read(text)
	r.term.Await(text)
}

// picture waits for the texts that the picture should show.
func (r *tour) picture(name string, texts ...string) {
	r.t.Helper()
	r.read("(pictures/" + name + ")")
	r.term.Await(texts...)
	drawPicture(r.term, name)
}

func TestTheManualsTourLeadsFromAPromptToAMergeAndItsHistory(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/tour.md")
	if err != nil {
		t.Fatal(err)
	}
	term := testkit.New(t, testkit.NoAgents).AttachIn(testkit.Window{Cols: 100, Rows: 26}, "demo")
	term.Await("4 tour")
	if *pictures != "" { // The demo's other agents look better once they have done something.
		term.Await("Do you want to proceed?", "1 done")
	}
	r := tour{t: t, term: term, unread: string(page)}

	r.press("^Q n")
	term.Await("New pane")
	r.press("Down")
	r.write("~/tour")
	term.Click(term.Find("Worktree"))
	r.write("discount")
	term.Click(term.Find("Prompt  "))
	r.write("Give 10% off from ten items, and run the check")
	r.picture("launch.png", "and run the check")
	r.press("Enter")

	r.see("Run ./scripts/check?")
	r.press("^Q i")
	term.Await("Inbox", " waiting ─╯")
	if isFirst := strings.Contains(term.Text(), "│▌ ? discount"); !isFirst { // Another agent may have asked before it.
		term.Click(term.Find("Run ./scripts/check?"))
	}
	r.picture("inbox.png", "│ ./scripts/check")
	r.press("y")
	term.Await("allowed", "The discount is in")
	r.press("Esc")
	term.AwaitGone("Inbox")

	r.press("^Q g")
	term.Await("0 of 2 files viewed", "+   percent=100")
	r.read("`-ge 10`")
	term.Click(term.Find("-ge 10"))
	r.press("c")
	r.write("Test nine and eleven items too.")
	r.press("Enter")
	r.picture("review.png", "┃ Test nine and eleven", "send 1 comment")
	r.press("S")
	r.see("edges.txt")
	term.AwaitGone("the agent is working")

	r.press("m")
	r.picture("land.png", "Land discount into main", "3 files not committed", "no conflicts", "▌ Merge")
	r.press("Enter")
	r.see("Trust it and run it")
	r.press("y")
	r.see("Merged discount into main.")

	r.press("^Q h")
	r.write("eleven")
	r.picture("history.png", "1 of 1", "Write tests/edges.txt")
	r.press("Enter")
	r.see("Where should it continue?")
	term.Await("folder › ~/tour")
}
