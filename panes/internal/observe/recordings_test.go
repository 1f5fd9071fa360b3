package observe

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/api"
)

var (
	statusSequence = regexp.MustCompile("\x1b]7501;[^\a\x1b]*(\a|\x1b\\\\)")
	titleSequence  = regexp.MustCompile("\x1b]0;[^\a\x1b]*(\a|\x1b\\\\)")
)

func (s scenario) without(sequence *regexp.Regexp) scenario {
	for i := range s.steps {
		s.steps[i].data = sequence.ReplaceAllString(s.steps[i].data, "")
	}
	return s
}

func (s scenario) withoutHooks(containing string) scenario {
	s.steps = slices.DeleteFunc(s.steps, func(st step) bool { return st.kind == hookStep && strings.Contains(st.data, containing) })
	return s
}

func (s scenario) sorted() scenario {
	slices.SortStableFunc(s.steps, func(a, b step) int { return int(a.at - b.at) })
	return s
}

func TestEveryRecordingShowsItsTrueStates(t *testing.T) {
	eachScenario(t, func(t *testing.T, s scenario) {
		s.judge(t, s.replay(), nil)
		if s.Skipped > 0 {
			t.Errorf("%d lines were skipped", s.Skipped)
		}
	})
}

// An agent that sends status sequences puts no spinner in its title, so none is left without them.
var spinnerless = map[string]string{"claude/work-after-interrupts": "the screen shows no work for a subagent that survives Esc"}

func TestStatesHoldWithoutStatusSequences(t *testing.T) {
	eachScenario(t, func(t *testing.T, s scenario) { s.judge(t, s.without(statusSequence).replay(), spinnerless) })
}

func TestStatesHoldOnHooksAndTheScreenAlone(t *testing.T) {
	eachScenario(t, func(t *testing.T, s scenario) {
		s.judge(t, s.without(statusSequence).without(titleSequence).replay(), map[string]string{
			"claude/work-after-interrupts": "the screen shows no work for a subagent that survives Esc",
			"codex/new":                    "only the title marks a new conversation",
			"codex/queued-prompt":          "nothing says at the stop that a prompt follows",
		})
	})
}

func TestStatesHoldForVersionsWithNoInterruptHook(t *testing.T) {
	eachScenario(t, func(t *testing.T, s scenario) {
		s.judge(t, s.without(statusSequence).withoutHooks(`"Interrupt"`).replay(), spinnerless)
	})
}

func TestStatesHoldWithoutHooks(t *testing.T) {
	eachScenario(t, func(t *testing.T, s scenario) {
		if s.truth.screen {
			s.judge(t, s.withoutHooks("").replay(), map[string]string{
				"codex/subagent-outlives-turn": "only hooks tell of Codex's subagents",
			})
		}
	})
}

func TestStatesHoldWhenHooksLagOrLeadTheOutput(t *testing.T) {
	eachScenario(t, func(t *testing.T, s scenario) {
		want := s.replay()
		for _, shift := range []time.Duration{-100 * time.Millisecond, 150 * time.Millisecond} {
			s := loadScenario(t, s.name)
			for i, st := range s.steps {
				if st.kind == hookStep {
					s.steps[i].at = max(0, st.at+shift)
				}
			}
			got := s.sorted().replay()
			s.judge(t, got, nil)
			if a, b := summary(got), summary(want); !slices.Equal(sortedParts(a), sortedParts(b)) {
				t.Errorf("with hooks shifted by %v:\n got %s\nwant %s\n%s", shift, a, b, got.reasons)
			}
		}
	})
}

// Hooks are separate processes, so two that fire together can arrive in either order.
func TestStatesHoldWhenNeighbouringHooksSwap(t *testing.T) {
	eachScenario(t, func(t *testing.T, s scenario) {
		previous := -1
		for i, st := range s.steps {
			if st.kind != hookStep {
				continue
			}
			// Swapped, these two are an end and a new turn, with nothing to say that it follows.
			untellable := previous >= 0 && strings.Contains(st.data, "FinalStop") && strings.Contains(s.steps[previous].data, "<task-notification>")
			if previous >= 0 && !untellable && st.at-s.steps[previous].at < 100*time.Millisecond {
				swapped := s
				swapped.Recording = &Recording{cols: s.cols, rows: s.rows, steps: slices.Clone(s.steps)}
				swapped.steps[i].data, swapped.steps[previous].data = s.steps[previous].data, st.data
				s.judge(t, swapped.replay(), nil)
			}
			previous = i
		}
	})
}

func TestANestedAgentChangesNothing(t *testing.T) {
	for outer, inner := range map[string]string{
		"claude/permission-allowed": "claude/api-500",
		"codex/slow-turn":           "codex/approval-denied",
		"codebuddy/subagent":        "codebuddy/error-401",
	} {
		s := loadScenario(t, outer)
		want := s.replay()
		for _, st := range loadScenario(t, inner).steps {
			if st.kind == hookStep {
				s.steps = append(s.steps, step{4*time.Second + st.at/10, hookStep, st.data})
			}
		}
		got := s.sorted().replay()
		s.judge(t, got, nil)
		if got.last.Session != want.last.Session || got.last.Transcript != want.last.Transcript || summary(got) != summary(want) {
			t.Errorf("%s: got %s in %s, want %s in %s", outer, summary(got), got.last.Session, summary(want), want.last.Session)
		}
	}
}

// crash loses the status sequences and titles of half a second, holds back the
// hooks of that time, and goes on from the saved state. The screen is taken to
// be repainted.
func (s scenario) crash(t *testing.T, at time.Duration) *result {
	back := at + 500*time.Millisecond
	r := &result{timeline: newTimeline(s.truth.screen)}
	p := newPlayer(s.definition, s.cols, s.rows, r.note)
	steps := s.steps
	for ; len(steps) > 0 && steps[0].at < at; steps = steps[1:] {
		p.runUntil(steps[0].at)
		_ = p.play(steps[0])
	}
	p.runUntil(at)
	stored, err := json.Marshal(&p.tracker.Fold)
	p.tracker = &Tracker{agent: p.tracker.agent, terminal: p.tracker.terminal, applied: p.tracker.applied}
	p.reader = Reader{Agent: p.tracker.agent}
	if err != nil || json.Unmarshal(stored, &p.tracker.Fold) != nil {
		t.Fatal("the fold did not survive being stored", err)
	}
	p.now = p.start.Add(back)
	p.tracker.Apply(hookstore.Gap{}, p.now)
	p.tracker.Scan(p.now)
	for _, st := range steps {
		if st.at >= back {
			p.runUntil(st.at)
		} else {
			st.data = titleSequence.ReplaceAllString(statusSequence.ReplaceAllString(st.data, ""), "")
		}
		_ = p.play(st)
	}
	p.runUntil(p.now.Sub(p.start) + afterword)
	return r
}

func TestEveryStateComesBackAfterACrash(t *testing.T) {
	eachScenario(t, func(t *testing.T, s scenario) {
		if s.name == "gemini/api-400" { // Its whole turn fits into the gap, and it has no hooks.
			return
		}
		want := s.replay()
		for _, change := range s.truth.spans[1:] {
			at := time.Duration(change.start*float64(time.Second)) - 200*time.Millisecond
			got := s.crash(t, max(0, at))
			got.checkEdges(t)
			if got.last.State != want.last.State || len(got.of(hookstore.TurnEnded)) != len(want.of(hookstore.TurnEnded)) {
				t.Errorf("after a crash at %v:\n got %s: %s\nwant %s: %s\n%s", at, got.last.State, summary(got), want.last.State, summary(want), got.reasons)
			}
		}
	})
}

// summary lists the questions and the turns' ends.
func summary(r *result) string { return strings.Join(r.story, "; ") }

func describeEnd(e hookstore.Edge) string {
	if e.Failure != nil {
		return string(e.Outcome) + " " + string(e.Failure.Kind)
	}
	lastLine := e.Text[strings.LastIndex(e.Text, "\n")+1:]
	return strings.TrimSpace(string(e.Outcome) + " " + lastLine)
}

func sortedParts(summary string) []string { return slices.Sorted(strings.SplitSeq(summary, "; ")) }

func describe(q *api.Question) string {
	first, _, _ := strings.Cut(q.Text, "\n")
	var options []string
	for _, o := range q.Options {
		word, _, _ := strings.Cut(o.Label, " ")
		options = append(options, strings.TrimSuffix(strings.Trim(word, ",")+"="+string(o.Effect), "="))
	}
	return strings.Join(strings.Fields(string(q.Kind)+" "+string(q.Tool)+" «"+first+"» "+strings.Join(options, " ")), " ")
}

func TestQuestionsAndOutcomesOfRecordings(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{
		"claude/api-401":              "error auth",
		"claude/api-500":              "error other",
		"claude/api-key-dialog":       "auth «Detected a custom API key in your environment» Yes=allow No=deny",
		"claude/auto-mode-offer":      "dialog «Make auto mode your default permission mode?» Yes=always No=deny",
		"claude/background-shell":     "permission Bash «sleep 5» Yes=allow No=deny; done started; done bg done",
		"claude/killed":               "exited",
		"claude/permission-esc":       "permission Write «/home/dev/project/notes.txt» Yes=allow Yes=always No=deny; interrupted",
		"claude/question-answered":    "question AskUserQuestion «Which colour?» Red Blue Type=text; done slow done",
		"claude/queued-prompt":        "done slow done; done second answer",
		"claude/resume":               "done first prompt: remember the walrus",
		"claude/subagent":             "done sub done",
		"claude/trust-dialog":         "trust «Trust this folder?» No=deny Yes=allow",
		"codex/api-401":               "error auth",
		"codex/approval-denied":       "permission apply_patch «notes.txt» Yes=allow Yes=always No=deny; interrupted",
		"codex/compact":               "done echo: hello; done; done echo: after",
		"codex/plan-approval":         "done; permission «Implement this plan?» Yes=allow Yes=allow No=deny; done echo: Implement the plan.",
		"codex/question-answered":     "question request_user_input_async «Which colour?» Red Blue Other=text; done answer: Red",
		"codex/question-blocking":     "question request_user_input «Which colour?» Red Blue None=text; done answer: Blue",
		"copilot/api-401":             "error auth",
		"copilot/background-agent":    "permission Bash «touch notes» Yes=allow Yes=always No=deny; done",
		"copilot/permission-denied":   "permission «Create file» Yes=allow Yes=always No=deny; interrupted",
		"copilot/question-answered":   "question AskUserQuestion «Which colour?» Red Blue Other=text; done",
		"copilot/trust-dialog":        "trust «Confirm folder trust» Yes=allow Yes=always No=deny",
		"opencode/api-401":            "error auth",
		"opencode/esc-mid-stream":     "interrupted",
		"opencode/permission-allowed": "permission «# Shell command» Allow=allow Allow=always Reject=deny; done",
		"opencode/permission-denied":  "permission «→ Edit notes.txt» Allow=allow Allow=always Reject=deny; interrupted",
		"opencode/question-answered":  "question «Which colour?» Red Blue Type=text; done",
		"gemini/api-400":              "error other",
		"gemini/esc-mid-stream":       "interrupted",
		"gemini/permission-denied":    "permission «? Shell touch notes» Allow=allow Allow=always No=deny; interrupted",
		"gemini/question-answered":    "question «Answer Questions» Red Blue; done", // Its first frame lacks the free answer.
		"gemini/trust-dialog":         "trust «Do you trust the files in this folder?» Trust=allow Trust=always Don't=deny",
		"pi/api-500":                  "error other",
		"pi/esc-mid-stream":           "interrupted",
		"pi/resume":                   "done ran: (no output)",
		"codex/trust-dialog":          "trust «Folder access» Trust=allow Back=deny; done echo: hello",
		"codebuddy/acp-background":    "permission Bash «sleep 4; echo late»; done started; done job finished",
		"codebuddy/compact":           "done echo: remember the heron; done; done first prompt: remember the heron",
		"codebuddy/error-401":         "error auth",
		"codebuddy/interrupt":         "interrupted; done echo: hello again",
	} {
		if got := summary(loadScenario(t, name).replay()); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}

func TestWhatAnAgentIsDoing(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		name    string
		seconds float64
		want    hookstore.Status
	}{
		{"claude/background-shell", 6, hookstore.Status{Model: "claude-opus-5-6", Mode: "manual", LastMessage: "started", Background: 1}},
		{"claude/permission-allowed", 11, hookstore.Status{Model: "claude-opus-5-6", Mode: "manual", Tool: "Bash", ToolInput: "sleep 3; echo hi"}},
		{"claude/esc-before-first-token", 5, hookstore.Status{Model: "claude-opus-5-6", Mode: "manual", Draft: "[wait 20]"}},
		{"claude/clear", 5, hookstore.Status{Model: "claude-opus-5-6", Mode: "manual"}},
		{"codex/background-job", 4, hookstore.Status{Model: "gpt-6.3-astra", Mode: "default", LastMessage: "started", Background: 1, Tokens: 1240}},
		{"codex/new", 5, hookstore.Status{Model: "gpt-6.3-astra", Mode: "default"}},
		{"codebuddy/acp-background", 8, hookstore.Status{Model: "default-model", Mode: "default", LastMessage: "started", Background: 1}},
	} {
		var got hookstore.Status
		s := loadScenario(t, test.name)
		s.Replay(s.definition, func(c Change) {
			if n := c.Status; c.At.Seconds() < test.seconds {
				got = hookstore.Status{Model: n.Model, Mode: n.Mode, Tool: n.Tool, ToolInput: n.ToolInput, LastMessage: n.LastMessage, Background: n.Background, Tokens: n.Tokens, Draft: n.Draft}
			}
		})
		if got != test.want {
			t.Errorf("%s:\n got %+v\nwant %+v", test.name, got, test.want)
		}
	}
}

// A start can stall after any byte, and what is drawn by then asks nothing.
func TestAStalledStartIsNoQuestion(t *testing.T) {
	eachScenario(t, func(t *testing.T, s scenario) {
		if !s.truth.screen || s.truth.spans[1].state == api.StateQuestion {
			return
		}
		var output string
		for _, st := range s.steps {
			if st.kind == "o" && st.at.Seconds() <= s.truth.spans[1].start {
				output += st.data
			}
		}
		p := newPlayer(s.definition, s.cols, s.rows, func(Change) {})
		for piece := range strings.SplitAfterSeq(statusSequence.ReplaceAllString(output, ""), " ") {
			_ = p.play(step{kind: "o", data: piece})
			if sight := s.definition.ReadScreen(readScreen(p.tracker.terminal, true)); sight.Dialog != nil || sight.Expectant {
				t.Fatalf("this would be a question:\n%s%s", reading(sight), sight.Unread)
			}
		}
	})
}
