package agent_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/builtin"
	"github.com/hailmux/hailmux/internal/api"
)

func bareAgent() *agent.Agent {
	return &agent.Agent{Name: "bare", Program: agent.Program{Commands: []string{"bare"}}}
}

func TestABareAgentStartsWithTheUsersArguments(t *testing.T) {
	bin := t.TempDir()
	path := install(t, bin, "bare", []byte("#!/bin/sh\n"))
	l := agent.Launch{Env: []string{"PATH=" + bin}, Args: []string{"--fast", "hi"}, Binary: "/x/hailmux", Dir: t.TempDir()}
	plan, err := agent.Prepare(bareAgent(), l)
	if err != nil || !slices.Equal(plan.Argv, []string{path, "--fast", "hi"}) {
		t.Errorf("planned %q, %v", plan.Argv, err)
	}
	if without := agent.Rehearse(t.Context(), bareAgent(), l); without != nil {
		t.Errorf("it rejects %q", without)
	}
	if env, err := agent.ShellEnv(bareAgent(), l.Binary, l.Dir, nil); env != nil || err != nil {
		t.Errorf("a shell gets %q, %v", env, err)
	}
}

func TestABareAgentRefusesWhatItHasNoFlagFor(t *testing.T) {
	shell := []string{"/bin/sh"}
	for want, l := range map[string]agent.Launch{
		"model":        {Command: shell, Model: "m"},
		"resuming":     {Command: shell, Resume: "s"},
		"bypassing":    {Command: shell, Bypass: true},
		"--safe-tools": {Command: shell, SafeTools: true},
	} {
		if plan, err := agent.Prepare(bareAgent(), l); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: planned %q, %v", want, plan.Argv, err)
		}
	}
}

func TestABareAgentHasEveryFeatureOff(t *testing.T) {
	a := bareAgent()
	env := []string{"HOME=/home/dev"}
	_, hookErr := a.ReadHook([]byte(`{"hook_event_name":"Stop"}`))
	_, reported := a.ReadReport(agent.Sequence{State: "working"})
	sight := a.ReadScreen(agent.Screen{{Text: "> "}})
	_, printErr := agent.Prepare(a, agent.Launch{Print: &agent.Print{}})
	_, known := a.ParseRecord(`{"type":"user"}`)
	muted, _ := a.MutedBy(env, "/")
	for feature, off := range map[string]bool{
		"hooks":            hookErr != nil,
		"status sequences": !reported,
		"titles":           a.ReadTitle("⠋ work") == agent.Title{},
		"the screen":       sight.Box == nil && sight.Dialog == nil,
		"disarming":        slices.Equal(a.Pastes("/x", false), []string{"/x"}),
		"quitting":         !a.Keys.Quits("/exit"),
		"print mode":       api.CodeOf(printErr) == api.CodeUsage && a.ReadPrinted(`{"type":"result"}`).End == nil,
		"transcripts":      !known && a.Transcripts.RootOf("/home/dev/projects/p/s.jsonl") == "",
		"settings":         muted == "" && a.Home(env) == "",
		"relaunching":      a.Rejected("unknown flag") == "",
	} {
		if !off {
			t.Errorf("%s is on", feature)
		}
	}
}

func TestStoredSignalsKeepTheirNames(t *testing.T) {
	sight := agent.Sight{
		Dialog: &agent.Dialog{Choices: []agent.Choice{{}}}, Box: &agent.Box{}, Activity: agent.Busy, Interrupted: true,
		Loading: true, Mode: "m", Jobs: 1, Unread: "u", Expectant: true, Progress: 1,
	}
	option, _ := json.Marshal(api.Option{})
	choice := string(option[:len(option)-1]) + `,"Number":0,"Checked":false,"Submit":false}`
	for want, value := range map[string]any{
		`{"ID":"","Name":"","Summary":"","Job":false}`:                                        agent.Tool{},
		`{"Kind":"","Text":"","Detail":"","Options":null,"Multi":false,"Async":false}`:        agent.Ask{},
		`{"State":"","Kind":"","Text":"","Failure":null,"Jobs":0,"Whole":false,"Firm":false}`: agent.Report{},
		`{"Topic":"","Activity":"","Fresh":false,"Own":false}`:                                agent.Title{},
		`{"Dialog":{"Kind":"","Text":"","Choices":[` + choice + `],"Highlighted":0,"Multi":false,"Folded":false},"Box":{"Draft":""},` +
			`"Activity":"busy","Interrupted":true,"Loading":true,"Mode":"m","Jobs":1,"Unread":"u","Expectant":true,"Progress":1}`: sight,
	} {
		if got, err := json.Marshal(value); string(got) != want {
			t.Errorf("%T is stored as %s, %v", value, got, err)
		}
	}
}

func TestAnOptionLosesOnlyTheKeyOfItsAgentsOwnDialog(t *testing.T) {
	wording := builtin.Agents().Named("codex").Wording
	for label, want := range map[string]string{
		"Yes, proceed (y)": "Yes, proceed", "No (esc)": "No", "Dark (ANSI)": "Dark (ANSI)", "Retry (3)": "Retry (3)", "(y)": "(y)",
	} {
		if got := wording.WithoutShortcut(label); got != want {
			t.Errorf("%q became %q", label, got)
		}
	}
}
