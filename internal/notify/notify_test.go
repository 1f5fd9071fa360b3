package notify

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
)

// watching is a person who looks at the pane "watched", in a terminal with this environment.
type watching string

func (watching) Looking(pane string) bool { return pane == "watched" }
func (w watching) TerminalEnv() []string  { return strings.Fields(string(w)) }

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
			{Pane: "p1", Type: api.EventCheckFailed},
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
	Watch(ctx, server, watching("TERM=xterm-kitty"), func(a Alert) { got = append(got, a.Title+"|"+a.Body) })
	want := []string{"fix asks|Bash: ls", "fix asks|Bash: pwd", `fix is done|All pass.␛\`, "fix fails the check|", "fix failed|500"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAUsageLimitCallsOnce(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	pane := api.Pane{Name: "fix", Limited: true}
	server := new(api.Mux)
	items := []string{"p1-a", "p1-a", "p1-a", "p1-b"}
	api.Get.Handle(server, func(context.Context, api.PaneRef) (api.Pane, error) {
		pane.Inbox = []api.Item{{ID: items[0], Kind: api.ItemLimited}}
		items = items[1:]
		return pane, nil
	})
	api.Events.Handle(server, func(_ context.Context, _ api.EventsParams, send func(api.Event) error) error {
		defer cancel()
		failure := api.Event{Pane: "p1", Type: api.EventState, State: api.StateError}
		menu := api.Event{Pane: "p1", Type: api.EventQuestionOpened, Question: &api.Question{Kind: api.KindDialog}}
		return errors.Join(send(failure), send(menu), send(failure), send(failure))
	})
	var got []string
	Watch(ctx, server, watching("TERM=xterm-kitty"), func(a Alert) { got = append(got, a.Title+"|"+a.Body) })
	if want := slices.Repeat([]string{"fix has stopped|Usage limit"}, 2); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnUnansweredQuestionCallsWhereTheFocusIsUnknown(t *testing.T) {
	for terminal, want := range map[watching][]string{
		"TERM=xterm-kitty":   nil,
		"TERM=tmux-256color": {"open"},
		"TERM=xterm":         {"open"},
	} {
		synctest.Test(t, func(t *testing.T) {
			server := new(api.Mux)
			open := &api.Question{ID: "q2", Text: "open"}
			api.Get.Handle(server, func(context.Context, api.PaneRef) (api.Pane, error) { return api.Pane{Question: open}, nil })
			api.Events.Handle(server, func(ctx context.Context, _ api.EventsParams, send func(api.Event) error) error {
				_ = send(api.Event{Pane: "watched", Type: api.EventQuestionOpened, Question: &api.Question{ID: "q1", Text: "answered"}})
				_ = send(api.Event{Pane: "watched", Type: api.EventQuestionOpened, Question: open})
				<-ctx.Done()
				return nil
			})
			alerts := make(chan string, 2)
			go Watch(t.Context(), server, terminal, func(a Alert) { alerts <- a.Body })
			time.Sleep(unansweredFor - time.Second)
			if len(alerts) > 0 {
				t.Errorf("%s: it called too soon", terminal)
			}
			time.Sleep(time.Hour)
			var got []string
			for len(alerts) > 0 {
				got = append(got, <-alerts)
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s: got %q, want %q", terminal, got, want)
			}
		})
	}
}

// installNotifiers leaves nothing else on PATH.
func installNotifiers(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	for _, name := range []string{"notify-send", "osascript"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o700); err != nil {
			t.Fatal(err)
		}
	}
}

func TestByDefaultEveryTerminalHasAWayToCall(t *testing.T) {
	installNotifiers(t)
	standIns := Plan{Bell: true, Desktop: true}
	for env, want := range map[string]Plan{
		"TERM=xterm-kitty DISPLAY=:0":                        {Sequence: oscKitty},
		"TERM=foot WAYLAND_DISPLAY=w":                        {Sequence: oscRxvt},
		"TERM=xterm-ghostty SSH_CONNECTION=a":                {Sequence: oscRxvt},
		"TERM_PROGRAM=WezTerm":                               {Sequence: oscRxvt},
		"TERM_PROGRAM=iTerm.app __CFBundleIdentifier=i":      {Sequence: oscITerm},
		"LC_TERMINAL=iTerm2 SSH_CONNECTION=a":                {Sequence: oscITerm},
		"TERM_PROGRAM=Apple_Terminal __CFBundleIdentifier=t": standIns,
		"VTE_VERSION=7600 WAYLAND_DISPLAY=w":                 standIns,
		"TERM=alacritty TERM_PROGRAM=WezTerm DISPLAY=:0":     standIns,
		"TERM_PROGRAM=vscode LC_TERMINAL=iTerm2 DISPLAY=:0":  standIns,
		"WT_SESSION=1": {Sequence: oscITerm, Bell: true},
		"TERM=xterm DISPLAY=localhost:10 SSH_CONNECTION=a": {Sequence: oscITerm, Bell: true},
		"TERM=linux": {Bell: true},
		"TERM=screen STY=1 TERM_PROGRAM=iTerm.app":               {Bell: true},
		"TERM=xterm-kitty ZELLIJ=0":                              {Bell: true},
		"TERM=tmux-256color LC_TERMINAL=iTerm2 SSH_CONNECTION=a": {Sequence: oscITerm, InTmux: true, Bell: true},
		"TERM=screen TMUX=s DISPLAY=:0":                          {InTmux: true, Bell: true, Desktop: true},
	} {
		if got := PlanFor(config.Default(nil).Notify, strings.Fields(env)); got != want {
			t.Errorf("%s: %#v, want %#v", env, got, want)
		}
	}
}

func TestTheConfigOverridesThePlan(t *testing.T) {
	installNotifiers(t)
	gnome := []string{"VTE_VERSION=7600", "DISPLAY=:0"}
	for _, c := range []struct {
		want config.Notify
		env  []string
		plan Plan
	}{
		{config.Notify{}, gnome, Plan{}},
		{config.Notify{Terminal: true, Bell: config.Off, Desktop: config.Off}, gnome, Plan{Sequence: oscITerm}},
		{config.Notify{Terminal: true, Bell: config.On, Desktop: config.On}, []string{"TERM=foot"}, Plan{Sequence: oscRxvt, Bell: true, Desktop: true}},
	} {
		if got := PlanFor(c.want, c.env); got != c.plan {
			t.Errorf("%+v: %#v, want %#v", c.want, got, c.plan)
		}
	}
}

func TestEachSequenceCarriesTheWords(t *testing.T) {
	alert := Alert{Title: "4;1 asks", Body: "a; b"}
	for plan, want := range map[Plan]string{
		{}:                                 "",
		{InTmux: true, Bell: true}:         "\a",
		{Sequence: oscITerm, Bell: true}:   "\x1b]9;hailmux: 4\u037e1 asks: a\u037e b\x1b\\\a",
		{Sequence: oscITerm, InTmux: true}: "\x1bPtmux;\x1b\x1b]9;hailmux: 4\u037e1 asks: a\u037e b\x1b\x1b\\\x1b\\",
		{Sequence: oscRxvt}:                "\x1b]777;notify;4\u037e1 asks;a\u037e b\x1b\\",
		{Sequence: oscKitty}:               "\x1b]99;i=0:d=0;4;1 asks\x1b\\\x1b]99;i=0:p=body;a; b\x1b\\",
	} {
		if got := plan.Encode(alert); got != want {
			t.Errorf("%#v: %q, want %q", plan, got, want)
		}
	}
}

func TestTheDesktopNotifierShowsWordsAsTheyAre(t *testing.T) {
	const body = `I've "quit" \t & <b>`
	for system, want := range map[string]string{"darwin": body, "linux": `I've "quit" \\t &amp; &lt;b&gt;`} {
		argv := desktopCommand(system, Alert{Title: `-e & \n`, Body: body})
		if words := argv[len(argv)-3:]; !slices.Equal(words, []string{"--", `-e & \n`, want}) {
			t.Errorf("%s: %q", system, argv)
		}
	}
}
