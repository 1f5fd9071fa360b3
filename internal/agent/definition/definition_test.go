package definition

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

const (
	command   = "command = 'bot'\n"
	boxText   = "[box]\nmarker = '^> '\n"
	askText   = "[dialog]\npermission = 'Run it\\? \\[y/n\\]$'\nallow_key = 'y'\ndeny_key = 'n'\n"
	eventText = "[hooks.events]\ndone = 'end'\n"
)

func define(t *testing.T, text string) *agent.Agent {
	t.Helper()
	a := BuiltIn(agent.Agent{Name: "bot"}, command+text).Whole()
	if a.Mistake != nil {
		t.Fatal(a.Mistake)
	}
	return a
}

// screenOf has the cursor at ‸.
func screenOf(text string) (s agent.Screen) {
	for line := range strings.SplitSeq(text, "\n") {
		before, after, caret := strings.Cut(line, "‸")
		row := strings.TrimRight(before+after, " ")
		s = append(s, agent.Row{Text: row, Solid: row, Caret: caret, Column: len([]rune(before))})
	}
	return s
}

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
}

func TestAMistakeIsNamedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"label = 'Bot'":                                         "1: command: is missing",
		"command = bot":                                         `1: text needs quotes`,
		"\ncommand = 'npx bot'":                                 `2: command: "npx bot" should be one word`,
		"command = '/opt/bot'":                                  "1: command: \"/opt/bot\" should be a name on PATH",
		"command = 'bot;id'":                                    "1: command: \"bot;id\" should be a name on PATH",
		"command = 'bash'":                                      "1: command: bash is no agent",
		command + `label = "a\u001b[2J"`:                        "2: label: should be one line",
		command + "[flags]\nmodle = '-m'":                       `3: flags.modle: unknown option "modle"; did you mean "model"?`,
		command + "[flags]\nmodel = 'model'":                    "3: flags.model: \"model\" should be a flag, such as --model",
		command + "[flags]\nmodel = '-m'\nMODEL = '-n'":         "flags.model: is set twice",
		command + "keys = 'Enter'":                              "2: keys: should be a table",
		command + "[keys]\n\nsubmit = 'Entr'":                   "4: keys.submit: ",
		command + "[keys]\ninterrupt = 'Escape Enter'":          `3: keys.interrupt: "Enter" could approve`,
		command + "[keys]\ninterrupt = 'C-m'":                   `3: keys.interrupt: "C-m" could approve`,
		command + "[keys]\ninterrupt = 'BTab'":                  `3: keys.interrupt: "BTab" could approve`,
		command + "[keys]\nclear_line = 'Escape d d'":           `3: keys.clear_line: "d" could approve`,
		command + "[keys]\npaste_pause = '1h'":                  "3: keys.paste_pause: \"1h\" should be a time",
		command + "[title]\nworking = ['a', '(b']":              "3: title.working: is no regular expression: missing closing )",
		command + "[title]\nworking = ''":                       "3: title.working: has an empty text",
		command + "[progress]\nworking = 0":                     "3: progress.working: \"0\" should be a state",
		command + "\n[box]\ntop = 'x'":                          "3: box: needs a marker",
		command + "[box]\nmarker = '>*'":                        "3: box.marker: matches an empty row",
		command + askText + "none = true":                       "6: dialog.none: cannot be true",
		command + "[dialog]\nallow_key = 'y'":                   "3: dialog.allow_key: needs a deny_key",
		command + "[box]\nside = ' *'":                          "3: box.side: matches an empty row",
		command + "[box]\nside = 'x'\ntop = 'y'":                "3: box.side: cannot be set beside",
		command + "[dialog]\nshaded = true\nbuttons = 'Yes'":    "4: dialog.buttons: needs a (group)",
		command + "[dialog]\nticked = 'x'":                      "2: dialog: needs both ticked and unticked",
		command + "[hooks]\nargs = '{{folder}}'":                "3: hooks.args: unknown placeholder {{folder}}",
		command + "[hooks]\nargs = '{{dir}}'":                   "2: hooks: needs [hooks.events]",
		command + "[hooks.files]\n'a' = ''\n'../settings' = ''": "4: hooks.files.../settings: should be a path within",
		command + "[hooks.events]\ndone = 'end now'":            "3: hooks.events.done: \"end now\" should be an event's name",
	} {
		a := BuiltIn(agent.Agent{Name: "bot"}, text).Whole()
		if a.Mistake == nil || !strings.HasPrefix(a.Mistake.Error(), "bot.toml:") || !strings.Contains(a.Mistake.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, a.Mistake, want)
		}
		if _, err := agent.Prepare(a, agent.Launch{}); err == nil || a.WhyNoPrompts() == "" {
			t.Errorf("%q can be started, or typed into", text)
		}
	}
}

func TestTheManualNamesEveryOption(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/define.md")
	if err != nil {
		t.Fatal(err)
	}
	var check func(table reflect.Type)
	check = func(table reflect.Type) {
		for field := range table.Fields() {
			name := field.Tag.Get("option")
			if !strings.Contains(string(manual), "`"+name+"`") && !strings.Contains(string(manual), name+"]`") {
				t.Errorf("%s of %s is not in the manual", name, table.Name())
			}
			if strings.HasSuffix(field.Type.Name(), "Table") {
				check(field.Type)
			}
		}
	}
	check(reflect.TypeFor[file]())
	for _, ability := range define(t, "").Abilities() {
		if !strings.Contains(string(manual), "`"+ability.Name+"`") {
			t.Errorf("the ability %s is not in the manual", ability.Name)
		}
	}
}

func TestFilesJoinTheBuiltInAgents(t *testing.T) {
	dir := t.TempDir()
	coded := &agent.Agent{Name: "coded", Label: "Coded"}
	shipped := BuiltIn(agent.Agent{Name: "shipped", HomeDir: ".shipped"}, "command = 'shipped'")
	for name, text := range map[string]string{
		"Mine.TOML": "\ufeffCOMMAND = 'my-bot'\r\n", "broken.toml": "[", "shipped.toml": "command = 'newer'",
		"coded.toml": command, "shell.toml": command, "two words.toml": command, ".#mine.toml": "", "notes.txt": "",
	} {
		write(t, dir, name, text)
	}
	join := func(known agent.Registry) (agent.Registry, []error) {
		files, err := Files(dir)
		if err != nil {
			t.Fatal(err)
		}
		return Join(known, files)
	}
	agents, leftOut := join(agent.Registry{coded, shipped})
	if got := strings.Join(agents.Names(), " "); got != "coded shipped mine broken" || len(leftOut) != 3 {
		t.Fatalf("got %s, without %v", got, leftOut)
	}
	if got := agents.Offered(nil).Names(); !slices.Equal(got, []string{"coded", "shipped", "mine"}) {
		t.Errorf("offered %v", got)
	}
	if a := agents.WithCommand("newer"); a == nil || a.HomeDir != ".shipped" || agents.WithCommand("my-bot") == nil {
		t.Errorf("the replaced agent is %+v", a)
	}

	write(t, dir, "broken.toml", command)
	if err := os.Remove(filepath.Join(dir, "shipped.toml")); err != nil {
		t.Fatal(err)
	}
	edited, _ := join(agents)
	if edited[1] != shipped || edited[2] != agents[2] || edited.Named("broken").Mistake != nil {
		t.Errorf("after the edits: %+v", edited)
	}
}

func TestAnAgentThatIsNotUsedIsNotParsed(t *testing.T) {
	unused := BuiltIn(agent.Agent{Name: "bot"}, command)
	unused.Definition.Read = func() *agent.Agent {
		t.Fatal("it was parsed")
		return nil
	}
	agents, _ := Join(agent.Registry{unused, {Name: "other", Program: agent.Program{Commands: []string{"other"}}}}, nil)
	if a, _ := agents.Recognise([]string{"node", "/bin/other"}); a != agents.Named("other") || len(agents.Offered([]string{"PATH=" + t.TempDir()})) != 1 {
		t.Errorf("recognised %v", a)
	}
}

func TestANameAloneIsNoAgent(t *testing.T) {
	agents := agent.Registry{BuiltIn(agent.Agent{Name: "bot"}, command)}
	for line, want := range map[string]bool{"bot": true, "node /lib/bot.js": true, "ssh bot": false, "sudo -u bot": false} {
		if a, _ := agents.Recognise(strings.Fields(line)); (a != nil) != want {
			t.Errorf("%s: got %v", line, a)
		}
	}
}

func TestNoPromptIsTypedUnlessADialogCanBeToldFromTheBox(t *testing.T) {
	for text, types := range map[string]bool{
		"": false, boxText: false, askText: false, "[dialog]\nnone = true": false, boxText + "[dialog]\npointer = '*'": false,
		boxText + askText: true, boxText + "[dialog]\nnone = true": true,
	} {
		if why := define(t, text).WhyNoPrompts(); (why == "") != types {
			t.Errorf("%q: %q", text, why)
		}
	}
}

func TestScreensOfALineAgentAreRead(t *testing.T) {
	a := define(t, "[screen]\nworking = '^busy$'\nerror = '^oops: (.*)'\nloading = '^loading'\n"+boxText+askText)
	for screen, want := range map[string]string{
		"> ‸":                                "box= resting",
		"> one\n  two‸":                      "box=one\ntwo resting",
		"> old\n\nanswer‸":                   "",
		"> go\nbusy\n‸":                      "busy",
		"busy\nanswer\n> ‸":                  "box= resting",
		"oops: no key\n> ‸":                  "box= resting no key",
		"oops: no key\n> go\nfine\n> ‸":      "box= resting",
		"loading\n> ‸":                       "",
		"Run it? [y/n] ‸":                    "permission y n",
		"Run it? [y/n]\n> ‸":                 "permission y n",
		"Run it? [y/n] y\nran\n> ‸":          "box= resting",
		"Update?\n\n ❯ 1. Yes\n   2. No\n‸":  "dialog",
		"Run it? [y/n]\n ❯ 1. Yes\n   2. No": "permission",
	} {
		sight := a.ReadScreen(screenOf(screen))
		var got []string
		if d := sight.Dialog; d != nil {
			got = append(got, string(d.Kind))
			for _, choice := range d.Choices {
				got = append(got, choice.Keys)
			}
		}
		if sight.Box != nil {
			got = append(got, "box="+sight.Box.Draft)
		}
		got = append(got, string(sight.Activity))
		if sight.Failure != nil {
			got = append(got, sight.Failure.Text)
		}
		if reading := strings.TrimSpace(strings.Join(got, " ")); reading != want {
			t.Errorf("%q: got %q, want %q", screen, reading, want)
		}
	}
}

func TestAnAnswerThatGoesOnBelowAPromptIsNoDraft(t *testing.T) {
	if box := define(t, boxText+askText).ReadScreen(screenOf("> go\nShall I delete it? ‸")).Box; box != nil {
		t.Errorf("got the draft %q", box.Draft)
	}
}

func TestTitlesAndSequencesAreRead(t *testing.T) {
	a := define(t, "[title]\nworking = '^\\* '\ntopic = '\\| (.*)'\n[progress]\nworking = [1, 3]\napp = 'bot'")
	if got := a.ReadTitle("* bot | the cache"); got.Activity != agent.Engaged || got.Topic != "the cache" {
		t.Errorf("at work: %+v", got)
	}
	if got := a.ReadTitle("vim"); got.Activity != agent.Resting || got.Own {
		t.Errorf("at rest: %+v", got)
	}
	if a.Signals.Progress("3") != agent.Engaged || a.Signals.Progress("0") != agent.Resting {
		t.Error("progress is misread")
	}
	for app, want := range map[string]bool{"bot": true, "make": false} {
		if _, ok := a.ReadReport(agent.Sequence{State: "working", App: app}); ok != want {
			t.Errorf("a report of %s counts: %t", app, ok)
		}
	}
}

func TestHooksAreRead(t *testing.T) {
	a := define(t, "[hooks.fields]\nevent = ['type', 'hookName']\nsession = 'at.id'\n"+
		eventText+"error = 'end ok=false'\nprompt = 'begin'\nquestion = 'ask'")
	for payload, want := range map[string]agent.Hook{
		`{"type":"end","at":{"id":"s"},"last_assistant_message":"hi"}`: {Name: "end", Event: agent.HookStop, Session: "s", Text: "hi"},
		`{"type":"end","ok":false,"error":{"message":"401"}}`:          {Name: "end", Event: agent.HookFailed, Failure: agent.NewFailure("401")},
		`{"hookName":"begin","prompt":"go"}`:                           {Name: "begin", Event: agent.HookPrompt, Text: "go"},
		`{"type":"ask"}`:                                               {Name: "ask", Event: agent.HookAsk, Asks: []agent.Ask{{Kind: api.KindQuestion}}},
		`{"type":"newer"}`:                                             {Name: "newer", Event: agent.HookAlive},
	} {
		if got, err := a.ReadHook([]byte(payload)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", payload, got, err)
		}
	}
	if _, err := a.ReadHook([]byte(`{"name":"end"}`)); err == nil {
		t.Error("a payload with no event was read")
	}
}

func prepare(t *testing.T, a *agent.Agent, l agent.Launch) agent.Plan {
	t.Helper()
	bin := t.TempDir()
	write(t, bin, "bot", "#!/bin/sh\n")
	l.Env = append(l.Env, "PATH="+bin)
	plan, err := agent.Prepare(a, l)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func TestFlagsMakeTheCommandLine(t *testing.T) {
	a := define(t, "[flags]\nmodel = ['--model', '-m']\nresume = '--resume='\nsession_id = '--id'\nfork_from = '--fork'\nprompt = '--ask'")
	for want, l := range map[string]agent.Launch{
		"--resume=s --model new": {Resume: "s", Model: "new", Args: []string{"-m", "old", "--id", "x"}},
		"--fork s":               {Resume: "s", Fork: true},
		"--resume other":         {Args: []string{"--resume", "other"}},
	} {
		if got := strings.Join(prepare(t, a, l).Argv[1:], " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	first := prepare(t, a, agent.Launch{}).Argv
	if len(first) != 3 || first[1] != "--id" || first[2] == prepare(t, a, agent.Launch{}).Argv[2] {
		t.Errorf("a new session starts as %v", first)
	}
	if got := a.Program.Kept(a.Program.Flags.WithPrompt([]string{"-m", "x"}, "--yolo")); !slices.Equal(got, []string{"-m", "x"}) {
		t.Errorf("a resume keeps %v", got)
	}
	if got := (agent.Flags{Prompt: "--"}).WithPrompt(nil, "--yolo"); got[0] != " --yolo" {
		t.Errorf("a prompt became the flag %q", got)
	}
}

func TestEachLaunchGetsItsHooks(t *testing.T) {
	a := define(t, "[hooks]\nargs = ['--plugin', '{{dir}}']\n[hooks.env]\nPLUGIN = '{{dir_url}}/a.js'\n"+
		"[hooks.files]\n'sub/a.js' = 'run({{argv_json}}, {{command_json}})'\n"+eventText)
	l := agent.Launch{Binary: `/it's "here"`, Dir: filepath.Join(t.TempDir(), "a b"), Args: []string{"-v"}}
	plan := prepare(t, a, l)
	written, err := os.ReadFile(filepath.Join(plan.Argv[2], "sub/a.js"))
	if want := `run(["/it's \"here\"","hook","bot"], "'/it'\\''s \"here\"' hook bot")`; string(written) != want || plan.Argv[3] != "-v" {
		t.Errorf("%v wrote %s, %v", plan.Argv, written, err)
	}
	if url := agent.EnvValue(plan.Env, "PLUGIN"); !strings.HasPrefix(url, "file:///") || !strings.Contains(url, "a%20b") {
		t.Errorf("the variable is %q", url)
	}
	if left := agent.WithoutWiring(plan.Env); len(left) > 0 {
		t.Errorf("another pane would inherit %v", left)
	}
	l.Env = []string{"PLUGIN=mine"}
	if plan := prepare(t, a, l); len(plan.Env) > 0 || len(plan.Warnings) != 1 {
		t.Errorf("with the user's own variable: %+v", plan)
	}
}

func FuzzAnyDefinitionReadsAnyScreen(f *testing.F) {
	f.Add(command+boxText+askText, "Run it? [y/n]\n> 界‸")
	f.Add(command+"[box]\ntop = '-'\nbottom = '-'\n[dialog]\ntop = '-'\nbottom = '-'\nother = '.'\npointer = '*'", "-\n* 1. a‸\n-")
	f.Fuzz(func(t *testing.T, text, screen string) {
		sight := BuiltIn(agent.Agent{Name: "bot"}, text).Whole().ReadScreen(screenOf(screen))
		if d := sight.Dialog; d != nil && (sight.Box != nil || d.Highlighted >= len(d.Choices)) {
			t.Errorf("got %+v", sight)
		}
	})
}

func TestAModelThatAResumeIgnoresIsNotPromised(t *testing.T) {
	a := define(t, "[flags]\nmodel = '-m'\nresume = '-r'\nkeeps_model = true")
	if a.CheckSwitch(agent.SessionSettings{Model: "other"}) == nil {
		t.Error("a switch was accepted")
	}
	for resume, want := range map[string]int{"": 0, "session": 1} {
		if got := prepare(t, a, agent.Launch{Resume: resume, Model: "other"}).Warnings; len(got) != want {
			t.Errorf("resuming %q warns %v", resume, got)
		}
	}
}
