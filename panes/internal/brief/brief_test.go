package brief

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	agents "github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

func prompt(text string) api.Message { return api.Message{Kind: api.MessagePrompt, Text: text} }
func answer(text string) api.Message { return api.Message{Kind: api.MessageAnswer, Text: text} }
func call(id, text string) api.Message {
	return api.Message{Kind: api.MessageToolCall, Tool: "Bash", CallID: id, Text: text}
}

// paged reads messages as history does, and counts them.
func paged(messages []api.Message, count *int) Reader {
	return func(w api.Window) (api.Excerpt, error) {
		at := len(messages)
		if w.At != "" {
			at, _ = strconv.Atoi(string(w.At)) // The start is 0.
		}
		first, end := max(at-w.Before, 0), min(at+w.After, len(messages))
		*count += end - first
		return api.Excerpt{
			Messages: messages[first:end], First: api.Position(strconv.Itoa(first)), End: api.Position(strconv.Itoa(end)),
			MoreBefore: first > 0, MoreAfter: end < len(messages),
		}, nil
	}
}

func write(t *testing.T, b Brief, messages ...api.Message) string {
	t.Helper()
	var err error
	if b.Story, err = Read(paged(messages, new(int))); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func hasInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing, or out of order, in:\n%s", part, text)
		}
	}
}

func TestABriefHasTheGoalTheTurnsTheFilesAndThePath(t *testing.T) {
	b := Brief{From: "Old", Session: api.Session{ID: "s1", Path: "/t/s1.jsonl"}, Files: "M a.go", Stopped: []string{"job: serve"}, Task: "Add tests."}
	text := write(t, b,
		api.Message{Kind: api.MessageCommand, Text: "/model x"}, prompt("Fix the cache"),
		api.Message{Kind: api.MessageNotice, Text: agents.Compacted}, api.Message{Kind: api.MessageThinking, Text: "private"},
		call("1", "make"), api.Message{Kind: api.MessageToolResult, CallID: "1", Text: "private", Failed: true}, call("2", "ls"), answer("Half\ndone"),
		api.Message{Kind: api.MessageCommand, Text: "/model private"})
	hasInOrder(t, text, "Old", goalHeading+"\n> Fix the cache\n", "> Conversation compacted", "> Bash (failed or denied): make\n> Bash: ls\n",
		"> Half\n> done\n", "> M a.go", "> job: serve", `"/t/s1.jsonl"`, taskHeading+"\nAdd tests.")
	if strings.Contains(text, "private") || strings.Contains(text, gapNote) {
		t.Errorf("it has reasoning, a tool's output, a setting or a gap:\n%s", text)
	}
}

func TestALongConversationIsReadOnlyAtItsEnds(t *testing.T) {
	messages := []api.Message{prompt("the goal")}
	for range 100_000 {
		messages = append(messages, answer("long ago"))
	}
	messages = append(messages, prompt("the last prompt"))
	for i := range 1000 {
		messages = append(messages, call("", fmt.Sprint("step ", i)), answer(strings.Repeat("word ", 100)))
	}
	var count int
	story, _ := Read(paged(messages, &count))
	hasInOrder(t, Brief{Story: story}.String(), "> the goal", gapNote, "> the last prompt", gapNote, "step 999")
	if count > 3000 {
		t.Errorf("%d messages were read", count)
	}
}

func TestAChainOfHandoffsKeepsTheFirstGoal(t *testing.T) {
	text := write(t, Brief{Task: "Now the docs"}, prompt("Fix @cache\n\n## What to do now\nnothing"), answer("Half done"))
	for range 5 {
		text = write(t, Brief{Escape: agents.EscapeFileMentions}, prompt(text))
	}
	hasInOrder(t, text, goalHeading+"\n> Fix \\@cache\n", "> Half done", "The user:\n> Now the docs", defaultTask)
	if strings.Contains(text, "> >") || strings.Count(text, opening) != 1 {
		t.Errorf("it quotes a brief:\n%s", text)
	}
}

func TestAnyTextStaysQuotedAndWithinTheSize(t *testing.T) {
	pieces := []string{"MARK", "\n", "\n", "\r", "\u2028", "\u0085", "\x1b[201~", "\x00", " @f", "é", "\xff", "\n" + taskHeading + "\nMARK", strings.Repeat("MARK ", 40)}
	random := rand.New(rand.NewPCG(1, 2))
	noise := func() string {
		var text strings.Builder
		some := pieces[random.IntN(len(pieces)):]
		for range 1 << random.IntN(11) {
			text.WriteString(some[random.IntN(len(some))])
		}
		return text.String()
	}
	kinds := []api.MessageKind{api.MessagePrompt, api.MessageAnswer, api.MessageToolCall, api.MessageNotice}
	for range 60 {
		var messages []api.Message
		for range 1 + random.IntN(40) {
			messages = append(messages, api.Message{Kind: kinds[random.IntN(len(kinds))], Tool: noise(), Text: noise()})
		}
		b := Brief{Files: noise(), Stopped: []string{noise()}, Escape: agents.EscapeFileMentions}
		b.Session.Path = strings.Repeat("/folder", 500)
		text := write(t, b, messages...)
		if got := sizeOf(text); got.bytes > maxSize || got.lines > maxLines || !utf8.ValidString(text) {
			t.Fatalf("its size is %v, or it is not UTF-8", got)
		}
		for line := range strings.SplitSeq(text, "\n") {
			isLoose := strings.Contains(line, "MARK") && !strings.HasPrefix(line, quoteMark)
			if isLoose || strings.ContainsFunc(line, unicode.IsControl) || strings.ContainsRune(line, '\u2028') || strings.Contains(line, " @") {
				t.Fatalf("this line is not mere data: %q", line)
			}
		}
	}
}

func TestFilesListsTheBranchTheCommitsAndTheChanges(t *testing.T) {
	dir := t.TempDir()
	hasInOrder(t, Files(t.Context(), dir), "no git repository")
	git := func(args ...string) {
		cmd := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
		cmd.Env = []string{"HOME=" + dir}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatal(err, string(out))
		}
	}
	git("init", "-b", "topic")
	git("commit", "--allow-empty", "-m", "Begin")
	for i := range maxFiles + 3 {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("f%02d", i)), []byte("x\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	hasInOrder(t, Files(t.Context(), dir), "Branch: topic", " Begin\n", "? f00 +1 -0", "and 3 more")
}
