package notify

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
)

func TestEachEventOfAnUnwatchedPaneAlertsOnce(t *testing.T) {
	ask := func(text string) *api.Question {
		return &api.Question{Kind: api.KindPermission, Tool: "Bash", Text: text}
	}
	ctx, cancel := context.WithCancel(t.Context())
	server := new(api.Mux)
	api.Get.Handle(server, func(context.Context, api.PaneRef) (api.Pane, error) {
		return api.Pane{Name: "fix", LastMessage: "All\npass.\x1b\\", Error: &api.Failure{Text: "500"}}, nil
	})
	api.Events.Handle(server, func(_ context.Context, _ api.EventsParams, send func(api.Event) error) error {
		defer cancel()
		for _, event := range []api.Event{
			{Type: api.EventSnapshot},
			{Pane: "p1", Type: api.EventState, State: api.StateWorking},
			{Pane: "p1", Type: api.EventState, State: api.StateQuestion},
			{Pane: "p1", Type: api.EventQuestionOpened, Question: ask("ls")},
			{Pane: "p1", Type: api.EventQuestionOpened, Question: ask("pwd")},
			{Pane: "p1", Type: api.EventTurnEnded},
			{Pane: "p1", Type: api.EventState, State: api.StateDone},
			{Pane: "watched", Type: api.EventState, State: api.StateDone},
			{Pane: "p1", Type: api.EventState, State: api.StateError},
			{Pane: "p1", Type: api.EventState, State: api.StateIdle},
		} {
			if err := send(event); err != nil {
				return err
			}
		}
		return nil
	})
	var got []string
	Watch(ctx, server, func(pane string) bool { return pane == "watched" }, func(a Alert) { got = append(got, a.Title+"|"+a.Body) })
	want := []string{"fix asks|Bash: ls", "fix asks|Bash: pwd", `fix is done|All pass.␛\`, "fix failed|500"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEachTerminalGetsTheOneSequenceThatItKnows(t *testing.T) {
	alert := Alert{Title: "4;1 asks", Body: "a; b"}
	for term, want := range map[string]string{
		"xterm-256color": "\x1b]9;hailmux: 4;1 asks: a; b\x1b\\\a",
		"foot":           "\x1b]777;notify;4,1 asks;a, b\x1b\\\a",
		"xterm-kitty":    "\x1b]99;i=0:d=0;4;1 asks\x1b\\\x1b]99;i=0:p=body;a; b\x1b\\\a",
	} {
		getenv := func(name string) string { return map[string]string{"TERM": term}[name] }
		if got := alert.Sequence(config.Notify{Terminal: true, Bell: true}, getenv); got != want {
			t.Errorf("%s: %q, want %q", term, got, want)
		}
		if got := alert.Sequence(config.Notify{}, getenv); got != "" {
			t.Errorf("%s, with notifications off: %q", term, got)
		}
	}
}

func TestTheDesktopNotifierGetsWordsAsArguments(t *testing.T) {
	for _, system := range []string{"linux", "darwin"} {
		argv := desktopCommand(system, Alert{Title: "-e asks", Body: `" & quit`})
		if words := argv[len(argv)-3:]; words[0] != "--" || words[1] != "-e asks" || !strings.HasSuffix(words[2], "quit") {
			t.Errorf("%s: %q", system, argv)
		}
	}
}
