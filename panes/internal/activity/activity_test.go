package activity

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/clock"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

const secret = "SECRET"

// shell is a pane's terminal, listener and tracker, on a fake clock.
type shell struct {
	Tracker
	terminal *engine.Terminal
	listener *Listener
	pane     api.Pane
	now      time.Time
	sent     int
	inSight  bool
	isAsleep bool // its processes do nothing between looks
	effort   uint64
	watched  []proc.ID
}

func newShell(patterns Patterns) *shell {
	s := &shell{terminal: engine.New(80, 10, 1000), now: time.Unix(1e9, 0)}
	s.listener = Listen(s.terminal)
	s.terminal.Listen(func(event engine.Event) { s.listener.Hear(event) })
	s.listener.Begin(Program{Secret: secret}, patterns)
	s.Begin(Program{Secret: secret}, s.now)
	s.print(s.mark("end;0") + "$ ")
	return s
}

func (s *shell) mark(body string) string {
	s.sent++
	return fmt.Sprintf("%s%s;%d;%s\a", markPrefix, secret, s.sent, body)
}

func (s *shell) print(output string) {
	_, _ = s.terminal.Write([]byte(strings.ReplaceAll(output, "\n", "\r\n")))
	marks, notification := s.listener.Take()
	for _, m := range marks {
		if m.End != nil {
			m.End.Watched = m.End.Watched && s.inSight
		}
		s.Mark(m, s.now)
	}
	s.Judge(s.listener.Verdict(), s.now)
	if notification != "" {
		s.Notify(notification, &s.pane, s.now)
	}
}

func (s *shell) run(line string) {
	s.listener.NoteKey(false)
	s.print(line + "\n" + s.mark("start;/app;"+url.PathEscape(line)))
}

func (s *shell) finish(code int) { s.print(s.mark(fmt.Sprint("end;", code)) + "$ ") }

// pass lets time go by, and counts the alerts and the looks, which find what is given.
func (s *shell) pass(span time.Duration, found Look) (alerts, looks int) {
	end := s.now.Add(span)
	for due := s.Deadline(); !due.IsZero() && !due.After(end); due = s.Deadline() {
		s.now = clock.Later(s.now, due)
		if s.TakeAlert(&s.pane, s.inSight, s.now) {
			alerts++
		}
		if look := s.TakeLook(s.now); look != nil {
			looks++
			found.commands = look.commands
			found.isShell = look.isShell
			found.Screen = s.listener.Screen
			if !s.isAsleep {
				s.effort++
			}
			found.efforts = map[proc.ID]uint64{{PID: 1}: s.effort}
			s.watched = s.HasLooked(&found, s.now)
		}
	}
	s.now = end
	return alerts, looks
}

func (s *shell) alerts(span time.Duration) int {
	alerts, _ := s.pass(span, Look{})
	return alerts
}

func (s *shell) failure() *api.CommandFailure {
	return s.Failure(s.listener.Output)
}

func TestWhatCountsAsAFailure(t *testing.T) {
	for _, c := range []struct {
		name                 string
		code                 int
		inSight, interrupted bool
		failed, canSend      bool
	}{
		{name: "success"},
		{name: "out of sight", code: 1, failed: true, canSend: true},
		{name: "killed", code: 137, failed: true, canSend: true},
		{name: "before the person's eyes", code: 1, inSight: true, canSend: true},
		{name: "Ctrl+C", code: 130},
		{name: "Ctrl+C, caught", code: 1, interrupted: true},
		{name: "a pager that was quit", code: 141},
	} {
		s := newShell(Patterns{})
		s.inSight = c.inSight
		s.listener.NoteKey(true) // This only clears the prompt.
		s.run("make")
		s.listener.NoteKey(c.interrupted)
		s.finish(c.code)
		a := s.Describe()
		if alerted := s.alerts(time.Minute) == 1; a.Failed != c.failed || a.CanSend != c.canSend || alerted != c.failed || *a.ExitCode != c.code {
			t.Errorf("%s: got %+v, and alerted is %v", c.name, a, alerted)
		}
	}
}

func TestAFailureInAFocusedPaneThatNobodyHasTouchedCounts(t *testing.T) {
	s := newShell(Patterns{})
	s.inSight = true
	s.run("serve")
	s.listener.typedAt = time.Now().Add(-time.Hour)
	s.finish(1)
	if a := s.Describe(); !a.Failed || a.Attention != "serve exited with 1" {
		t.Errorf("got %+v", a)
	}
}

func TestAFailureHasOnlyItsOwnOutputAndNotTooMuch(t *testing.T) {
	s := newShell(Patterns{})
	s.run("cat .env")
	s.print("private\n")
	s.finish(0)
	s.run("make")
	s.print("10%\r100%\n\x1b[31mbroken\x1b[m\n")
	s.terminal.Resize(60, 20)
	s.finish(2)
	if got := s.failure().Output; got != "100%\nbroken" {
		t.Errorf("the output is %q", got)
	}

	s.run("flood")
	for range 100 {
		s.print(strings.Repeat(strings.Repeat("x", 200)+"\n", 50))
	}
	s.print("last\n")
	if held := len(s.listener.tail.data); held > 3*tailBytes {
		t.Errorf("%d bytes are held", held)
	}
	s.finish(1)
	if got := s.failure().Output; len(got) > failureBytes || !strings.HasSuffix(got, "x\nlast") {
		t.Errorf("the output has %d bytes, and ends in %q", len(got), got[len(got)-10:])
	}
}

func TestOutputCannotForgeACommand(t *testing.T) {
	s := newShell(Patterns{})
	recording := s.mark("start;/;rm%20old")
	s.print(recording)
	s.finish(0)
	s.run("ssh far")
	s.print(markPrefix + "GUESS;99;start;/;rm\a" + markPrefix + ";99;end;1\a\x1b]133;D;1\a" + recording)
	s.Suspend(false, s.now)
	if c := s.Command; !c.CutOff || c.Text != "ssh far" || c.Dir != "/app" {
		t.Errorf("it offers %+v", c)
	}
}

func TestBashsLastEntryCountsOnlyIfItWasTyped(t *testing.T) {
	for typed, want := range map[string]string{"make": "make", " make": "", " X=1 make": "", " rm x # make": "", "ls": ""} {
		s := newShell(Patterns{})
		s.print(typed + "\n" + s.mark("again;/app;make"))
		if s.Command.Text != want {
			t.Errorf("%q is taken for %q", typed, s.Command.Text)
		}
	}
}

func TestWhatIsOfferedAfterAReboot(t *testing.T) {
	const running = -1
	for _, c := range []struct {
		line  string
		code  int
		want  string
		exact bool
	}{
		{"PORT=3000 npm start", running, "PORT=3000 npm start", true},
		{"for f in *\ndo\tlint $f; done", running, "for f in *\ndo\tlint $f; done", true},
		{"serve", 143, "serve", true},
		{"API_KEY=hunter2 serve", running, "API_KEY=… serve", false},
		{"echo \x1b[2J", running, "echo \ufffd[2J", false},
		{" serve hunter2", running, "", false},
		{"exit", running, "", false},
		{"make", 0, "", false},
		{"make", 2, "", false},
	} {
		s := newShell(Patterns{})
		s.run(c.line)
		s.pass(time.Second, Look{Front: Front{Group: 7}, argv: strings.Fields(c.line)})
		if c.code != running {
			s.finish(c.code)
		}
		stored, _ := json.Marshal(s.Record)
		var next Tracker
		if err := json.Unmarshal(stored, &next.Record); err != nil || strings.Contains(string(stored), "hunter2") {
			t.Errorf("%q is stored as %s, %v", c.line, stored, err)
		}
		for range 2 {
			next.Suspend(false, s.now)
			next.Begin(Program{}, s.now)
		}
		a := next.Describe()
		if a.CutOff != (c.want != "") || a.CutOff && (string(a.Command) != c.want || a.Exact != c.exact) || a.Running {
			t.Errorf("%q comes back as %+v", c.line, a)
		}
	}
}

func TestSecretsAreLeftOut(t *testing.T) {
	for line, want := range map[string]string{
		`AWS_SECRET_ACCESS_KEY='a b' deploy`:          `AWS_SECRET_ACCESS_KEY=… deploy`,
		`login --password x --token=y; ls`:            `login --password … --token=…; ls`,
		`curl -H "Authorization: Bearer x" -u me:y h`: `curl -H "Authorization: Bearer …" -u me:… h`,
		`curl -H 'X-Api-Key: x' 'h?token=y&a=b'`:      `curl -H 'X-Api-Key: …' 'h?token=…&a=b'`,
		`psql postgres://me:x@db/app`:                 `psql postgres://me:…@db/app`,
		`mysql -u me -px app`:                         `mysql -u me -p… app`,
		`use ghp_0123456789abcdefghij`:                `use …`,
		`set -gx API_KEY x; serve`:                    `set -gx API_KEY …; serve`,
		`PASSWORD="a$$b" serve`:                       `PASSWORD=… serve`,
		`docker login -u me -p x host`:                `docker login -u me -p … host`,
		`curl -d '{"password":"x"}' h`:                `curl -d '{"password":…}' h`,
		`KEY='` + strings.Repeat("x ", maxCommand):    `KEY=……`,
		`git switch fix-sk-login-for-all-the-users`:   "",
		`TOKEN=$MINE KEY="$(cat k)" serve`:            "",
		`serve -p 80 http://localhost:80/a@b`:         "",
		`npm run key:rotate && go test ./tokens`:      "",
	} {
		got, isWhole := shown(line)
		if isWhole != (want == "") || !isWhole && got != want {
			t.Errorf("%s is shown as %s", line, got)
		}
	}
}

func TestPatternsAreFoundHoweverOutputIsCut(t *testing.T) {
	patterns := Patterns{FailOn: "errors (.*)", OKOn: "no errors (.*)"}
	for output, want := range map[string]Verdict{
		"2 \x1b[1;31merr\x1b(B\x1b[mors\x1b]8;;x\x1b\\ (.*)!\r\nmore": {Line: "2 errors (.*)!", Failed: true},
		"2 errors (.*)\nno errors (.*)":                               {Line: "no errors (.*)"},
		"errors (x)\n\x1b]2;errors (.*)\a":                            {},
		"errors\n (.*)":                                               {},
	} {
		for size := 1; size <= len(output); size++ {
			m := newMatcher(patterns, "")
			for at := 0; at < len(output); at += size {
				m.write([]byte(output[at:min(at+size, len(output))]))
			}
			if got := m.verdict(); got != want {
				t.Fatalf("%q in parts of %d gives %+v", output, size, got)
			}
		}
	}
	for before := maxLine - 20; before < maxLine; before++ {
		m := newMatcher(patterns, "")
		m.write([]byte(strings.Repeat("x", before) + patterns.FailOn + strings.Repeat("x", maxLine)))
		if !m.verdict().Failed {
			t.Errorf("it is missed after %d bytes of a line", before)
		}
	}
}

func TestADevServerFailsAndRecovers(t *testing.T) {
	s := newShell(Patterns{FailOn: "Failed", OKOn: "Compiled"})
	s.run("serve --on Failed")
	if a := s.Describe(); a.Failed || a.OK {
		t.Errorf("what was typed counts: %+v", a)
	}
	s.print("Failed to compile\nline 3\nFailed again\n")
	if a := s.Describe(); !a.Failed || s.alerts(time.Minute) != 1 || !strings.Contains(s.failure().Output, "line 3") {
		t.Errorf("got %+v", a)
	}
	s.print("Compiled\n")
	if a := s.Describe(); a.Failed || !a.OK || s.alerts(time.Minute) != 0 {
		t.Errorf("got %+v", a)
	}
	s.print("Failed\n")
	s.finish(130)
	s.run("ls")
	if a := s.Describe(); a.Failed || s.alerts(time.Minute) != 0 {
		t.Errorf("the next command inherits %+v", a)
	}
}

func TestAlertsAreJoinedAndPaced(t *testing.T) {
	s := newShell(Patterns{})
	s.print("\x1b]777;notify;make;built\a")
	s.print("\a")
	if alerts := s.alerts(time.Second); alerts != 1 || s.Notification != "make: built" {
		t.Errorf("%d alerts say %q", alerts, s.Notification)
	}
	alerts := 1 // The one above is the first of the burst.
	for n := range 300 {
		s.print(fmt.Sprintf("\x1b]9;step %d\a", n))
		alerts += s.alerts(time.Second)
	}
	alerts += s.alerts(time.Minute)
	if alerts != alertBurst+10 || s.Notification != "step 299" {
		t.Errorf("%d alerts end with %q", alerts, s.Notification)
	}
}

func TestAnAgentsBellCountsOnlyInTheMiddleOfItsWork(t *testing.T) {
	for _, c := range []struct {
		before, after api.State
		want          int
	}{
		{api.StateWorking, api.StateWorking, 1},
		{api.StateWorking, api.StateDone, 0},
		{api.StateQuestion, api.StateQuestion, 0},
		{api.StateIdle, api.StateIdle, 0},
	} {
		s := newShell(Patterns{})
		s.pane = api.Pane{Agent: "some", State: c.before, Since: s.now}
		s.print("\a")
		alerts := s.alerts(time.Second)
		if c.after != c.before {
			s.pane.State = c.after
			s.pane.Since = s.now
		}
		if alerts += s.alerts(time.Minute); alerts != c.want {
			t.Errorf("from %s to %s there are %d alerts", c.before, c.after, alerts)
		}
	}
}

func TestLooksBackOffAndEnd(t *testing.T) {
	s := newShell(Patterns{})
	if _, looks := s.pass(time.Hour, Look{}); looks != 1 {
		t.Errorf("a shell at rest gets %d looks", looks)
	}
	s.NoteOutput(Front{}, s.now)
	if !s.Deadline().IsZero() {
		t.Error("typing at a prompt leads to a look")
	}

	s.run("serve")
	serving := Look{Front: Front{Group: 7}, listeners: []proc.Listener{{Port: 81}, {Port: 80}, {Port: 81}}}
	if _, looks := s.pass(time.Hour, serving); looks != 8 || !s.Deadline().IsZero() || fmt.Sprint(s.Describe().Ports) != "[80 81]" {
		t.Errorf("%d looks find %v, and the next is at %v", looks, s.Describe().Ports, s.Deadline())
	}
	inFlood := 0
	for range 800 {
		s.NoteOutput(Front{}, s.now)
		_, looks := s.pass(time.Second/10, serving)
		inFlood += looks
	}
	if inFlood > 11 || inFlood < 10 {
		t.Errorf("80 s of output lead to %d looks", inFlood)
	}
}

func TestACommandThatSleepsIsLeftAloneUntilAProcessEnds(t *testing.T) {
	s := newShell(Patterns{})
	s.run("sleep 60; serve")
	s.isAsleep = true
	sleeping := Look{Front: Front{Group: 7}, offspring: []proc.ID{{PID: 7}}}
	if _, looks := s.pass(time.Minute, sleeping); looks != 2 || !slices.Equal(s.watched, sleeping.offspring) {
		t.Fatalf("it gets %d looks, and %v are watched", looks, s.watched)
	}

	// A loop of sleeps must not have looks taken for ever.
	looks := 0
	for i := 0; len(s.watched) > 0 && i < 100; i++ {
		s.LookSoon(s.now)
		_, more := s.pass(time.Minute, sleeping)
		looks += more
	}
	if looks != 6 {
		t.Errorf("the ends of its processes lead to %d looks", looks)
	}
}

func TestAShellThatLosesItsMarksIsFollowedByItsProcesses(t *testing.T) {
	s := newShell(Patterns{})
	s.run("exec zsh")
	s.pass(time.Minute, Look{Front: Front{TakesPastes: true}})
	if s.Command.Running {
		t.Fatal("exec runs for ever")
	}
	s.NoteOutput(Front{Group: 7}, s.now)
	s.print("$ serve 'a b' $MINE\n")
	s.pass(time.Second, Look{Front: Front{Group: 7}, argv: []string{"node", "/bin/serve", "a b", "hunter2"}})
	if a := s.Describe(); !a.Running || a.Exact || a.Command != "node /bin/serve 'a b' …" {
		t.Errorf("got %+v", a)
	}
}

func TestAReportEndsWithTheCommandThatWasCutShort(t *testing.T) {
	for code, want := range map[int]api.State{0: api.StateWorking, 1: "", 130: ""} {
		s := newShell(Patterns{})
		s.run("job")
		s.SetReport(api.StateWorking, "", s.now)
		s.finish(code)
		if s.Report.State != want {
			t.Errorf("after %d it is %q", code, s.Report.State)
		}
	}
}

func TestAReportInOtherWordsIsNewsUnlessItIsOfWork(t *testing.T) {
	for state, want := range map[api.State]bool{api.StateWorking: false, api.StateQuestion: true, api.StateDone: true, api.StateError: true} {
		s := newShell(Patterns{})
		s.SetReport(state, "one", s.now)
		s.alerts(time.Minute)
		s.SetReport(state, "two", s.now)
		isNew := s.Report.Since.Equal(s.now)
		if alerts := s.alerts(time.Minute); isNew != want || (alerts == 1) != want {
			t.Errorf("%s: new is %v, with %d alerts", state, isNew, alerts)
		}
	}
}

// BenchmarkFlood compares a bare terminal with one that has a listener.
func BenchmarkFlood(b *testing.B) {
	chunk := []byte(strings.Repeat("\x1b[32mok\x1b[m  GET /api/items/12345 took 12 ms and sent 3456 bytes\r\n", 64))
	for name, terminal := range map[string]*engine.Terminal{
		"bare":     engine.New(80, 10, 1000),
		"shell":    newShell(Patterns{}).terminal,
		"patterns": serving(Patterns{FailOn: "Failed", OKOn: "Compiled"}),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(chunk)))
			for b.Loop() {
				_, _ = terminal.Write(chunk)
			}
		})
	}
}

func serving(patterns Patterns) *engine.Terminal {
	s := newShell(patterns)
	s.run("serve")
	return s.terminal
}
