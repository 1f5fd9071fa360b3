package conversation_test

import (
	"slices"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/builtin"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes/internal/conversation"
	"github.com/hailmux/hailmux/panes/internal/observe"
)

const (
	paneID = "p1"
	// relayTimeout is how long a hook waits for the server before it goes into the spool.
	relayTimeout = 700 * time.Millisecond
)

var agents = builtin.Agents()

// server drives a conversation as a pane's loop does.
type server struct {
	*world
	saver
	definition *agent.Agent
	talk       *conversation.Conversation // nil while the server is down
	reader     observe.Reader
	pane       api.Pane
	unread     bool
	deadline   time.Time
	waiters    []waiter
	backlog    []func() // what has arrived while the server was down
	attention  int      // how often the pane has asked for it
	lastRead   transcriptRead
	// neverCrashes spares a run the encoding of records that nobody will load.
	neverCrashes bool
	// tamper, if set, spoils what the conversation asks for.
	tamper fault
}

// waiter is a call that waits for a condition.
type waiter struct {
	reached func() bool
	done    func(error)
}

func newServer(w *world) *server {
	s := &server{world: w, definition: agents.Named(w.flavour.name())}
	s.reader = observe.Reader{Agent: s.definition}
	s.talk = conversation.New(paneID, w.now)
	s.talk.Begin(conversation.Process{Agent: s.definition, Terminal: w.terminal}, w.now)
	s.disk.record = s.talk.Save(false)
	w.terminal.Listen(func(event engine.Event) {
		if signal := s.reader.Read(event); signal != nil {
			s.step(func() { s.talk.Signal(signal, s.now) })
		}
	})
	return s
}

func (s *server) isUp() bool { return s.talk != nil }

// isIdle reports whether nothing is due, and no call waits.
func (s *server) isIdle() bool { return s.deadline.IsZero() && len(s.waiters) == 0 }

func (s *server) whenUp(arrive func()) {
	if s.isUp() {
		arrive()
		return
	}
	s.backlog = append(s.backlog, arrive)
}

// later does something unless this server has crashed by then.
func (s *server) laterOnWallClock(delay time.Duration, do func()) {
	talk := s.talk
	s.after(delay, func() {
		if s.talk == talk {
			do()
		}
	})
}

// step applies one message, and then does all that follows from it.
func (s *server) step(apply func()) {
	if s.unread {
		s.unread = false
		s.talk.Scan(s.now)
	}
	apply()
	effects := s.talk.Advance(s.now)
	if s.tamper != nil {
		s.tamper(s, &effects)
	}
	s.carryOut(effects)
	s.publish()
	s.saveIfDue()
	s.waiters = slices.DeleteFunc(s.waiters, func(w waiter) bool {
		if !w.reached() {
			return false
		}
		w.done(nil)
		return true
	})
}

func (s *server) carryOut(effects conversation.Effects) {
	for _, key := range effects.Keys {
		must(s.terminal.Input(key))
	}
	if effects.Repaint {
		s.agent.repaint()
	}
	for _, event := range effects.Events {
		s.judge.event(event)
	}
	s.entries = append(s.entries, effects.Entries...)
	if effects.Save || len(effects.Entries) > 0 {
		s.changes++
	}
	if effects.Attention {
		s.attention++
	}
	if effects.Read != nil {
		s.laterOnWallClock(time.Millisecond, func() { s.read(effects.Read) })
	}
	s.setTimer(effects.Deadline)
}

func (s *server) setTimer(deadline time.Time) {
	if deadline.Equal(s.deadline) {
		return
	}
	s.deadline = deadline
	if deadline.IsZero() {
		return
	}
	if !deadline.After(s.now) {
		s.judge.fail(comesToRest, "a deadline is not ahead, so the loop would spin")
		return
	}
	s.laterOnWallClock(deadline.Sub(s.now), func() {
		if s.deadline.Equal(deadline) {
			s.deadline = time.Time{}
			s.step(func() {})
		}
	})
}

func (s *server) publish() {
	before := s.pane
	s.talk.Describe(&s.pane)
	if s.pane.State != before.State || questionID(s.pane) != questionID(before) || s.pane.HeldBy != before.HeldBy {
		s.changes++
		s.judge.published(before, s.pane)
	}
}

func (s *server) output(bytes string) {
	_, _ = s.terminal.Write([]byte(bytes))
	if s.unread {
		return
	}
	s.unread = true
	s.laterOnWallClock(observe.ScanDelay(s.talk.IsStreaming()), func() {
		if s.unread {
			s.step(func() {})
		}
	})
}

func (s *server) hook(fired firedHook) {
	s.tell("hook", "%s, fired %.3f s ago", fired.name, s.now.Sub(fired.at).Seconds())
	hook, err := s.definition.Signals.Hook(fired.payload)
	must(err)
	s.step(func() {
		s.talk.Hook(hook, fired.at, s.now)
		s.unsaved = append(s.unsaved, fired)
		s.changes++
	})
	if hook.Decidable {
		s.flush(func(err error) {
			if err == nil && s.now.Sub(fired.at) < relayTimeout {
				s.laterOnWallClock(time.Millisecond, func() { s.awaitDecision(fired) })
			}
		})
	}
}

func (s *server) awaitDecision(fired firedHook) {
	var decision *conversation.Decision
	s.step(func() { decision = s.talk.AwaitDecision(fired.at) })
	fired.request.endHook = func() { decision.Done = true }
	s.await(func() bool { return decision.Done }, func(err error) {
		if err == nil && decision.Output != "" {
			s.agent.decide(fired.request, decision.Output)
		}
	})
}

// transcriptRead is kept so that an unchanged file is not parsed again.
type transcriptRead struct {
	size      int
	since     time.Time
	exchanges []agent.Exchange
}

func (s *server) read(read *conversation.Read) {
	size := len(s.agent.records)
	if read.Find && size > 0 {
		read.Session = sessionID
		read.Transcript = s.agent.transcript
	}
	if read.Transcript != "" && size > 0 {
		if s.lastRead.size != size || !s.lastRead.since.Equal(read.Since) {
			s.agent.flushTranscript()
			exchanges, err := read.Agent.ReadExchanges(read.Transcript, read.Since)
			must(err)
			for _, e := range exchanges {
				s.tell("read", "%s %q has %d messages, the outcome %q and subagents: %v", e.ID, e.Prompts, len(e.Answers), e.Outcome, e.Delegated)
			}
			s.lastRead = transcriptRead{size, read.Since, exchanges}
		}
		read.Exchanges = s.lastRead.exchanges
	}
	s.step(func() { s.talk.HasRead(read, s.now) })
}

// await calls done once reached is true, or with an error if the server crashes first.
func (s *server) await(reached func() bool, done func(error)) {
	if reached() {
		done(nil)
		return
	}
	s.waiters = append(s.waiters, waiter{reached, done})
}

func (s *server) send(params api.SendParams, done func(api.Turn, error)) {
	var report api.Turn
	var err error
	s.step(func() {
		turn, _, refusal := s.talk.Send(params, s.now, imageNames(params)...)
		if err = refusal; err == nil {
			report = s.talk.Report(turn)
		}
	})
	if err != nil {
		done(report, err)
		return
	}
	s.flush(func(err error) { done(report, err) })
}

func imageNames(params api.SendParams) (names []string) {
	for _, image := range params.Images {
		names = append(names, image.Name)
	}
	return names
}

func (s *server) result(params api.ResultParams, done func(api.Turn, error)) {
	talk := s.talk
	turn, err := talk.Turn(params.Turn)
	if err != nil {
		done(api.Turn{}, err)
		return
	}
	s.await(func() bool { return talk.HasResult(turn, params) }, func(err error) { done(talk.Report(turn), err) })
}

func (s *server) wait(states []api.State, done func(api.Waited, error)) {
	var waited api.Waited
	s.await(func() (ends bool) {
		waited, ends = s.talk.Waited(states)
		return ends
	}, func(err error) { done(waited, err) })
}

func (s *server) queue(action string) {
	s.step(func() {
		must(s.talk.ChangeQueue(api.QueueParams{Action: action}, s.now))
	})
}

func (s *server) answer(params api.AnswerParams, done func(error)) {
	s.control(func() *conversation.Call { return s.talk.Answer(params, false) }, done)
}

func (s *server) interrupt(done func(error)) {
	s.control(func() *conversation.Call { return s.talk.Interrupt(false, s.now) }, done)
}

func (s *server) control(begin func() *conversation.Call, done func(error)) {
	var call *conversation.Call
	s.step(func() { call = begin() })
	s.await(func() bool { return call.Done }, func(err error) {
		if err == nil {
			err = call.Err
		}
		done(err)
	})
}

// press passes on a person's key, unless it is refused.
func (s *server) press(key engine.Input) (err error) {
	s.step(func() {
		if err = s.talk.Admit([]engine.Input{key}, false, s.now); err == nil {
			s.presser = byPerson
			must(s.terminal.Input(key))
			s.presser = byHailmux
		}
	})
	return err
}
