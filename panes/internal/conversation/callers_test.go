package conversation_test

import (
	"fmt"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
)

var errCrashed = api.Errorf(api.CodeDisconnected, "the server has crashed")

// call is any call, from when it is made until it returns.
type call struct {
	name       string
	number     int
	returned   bool
	returnedAt time.Time
	err        error
}

// sent is a prompt that a script has sent.
type sent struct {
	*call
	text  string
	turn  string
	taken int // how often hailmux has submitted it
	// lost is set if a crash came before it could be saved.
	lost bool
	// result is its turn, once a caller was told that it has ended.
	result *api.Turn
}

// permit is what one answer or interrupt entitles hailmux to do, once.
type permit struct {
	*call
	request *request // for an answer
	option  option
	used    bool
	hasCut  bool
	cutAt   time.Time
}

// reply is what a result or a wait returns.
type reply[T any] struct {
	*call
	value T
}

func (w *world) begin(format string, args ...any) *call {
	c := &call{name: fmt.Sprintf(format, args...), number: len(w.judge.calls)}
	w.tell("script", "%s", c.name)
	w.judge.calls = append(w.judge.calls, c)
	return c
}

func (w *world) end(c *call, err error) {
	c.returned = true
	c.returnedAt = w.now
	c.err = err
	w.tell("script", "%s returns: %v", c.name, err)
}

func (w *world) callSend(params api.SendParams) *sent {
	s := &sent{call: w.begin("send %q", params.Text), text: params.Text}
	w.judge.prompts = append(w.judge.prompts, s)
	w.server.send(params, func(turn api.Turn, err error) {
		s.turn = turn.ID
		w.end(s.call, err)
	})
	return s
}

func (w *world) callResult(s *sent, pastQuestions bool) *reply[api.Turn] {
	r := &reply[api.Turn]{call: w.begin("result %s", s.turn)}
	w.server.result(api.ResultParams{Turn: s.turn, Wait: true, PastQuestions: pastQuestions}, func(turn api.Turn, err error) {
		r.value = turn
		w.end(r.call, err)
		if err == nil && turn.State.Ended() {
			w.judge.result(s, turn)
		}
	})
	return r
}

func (w *world) callWait(states ...api.State) *reply[api.Waited] {
	r := &reply[api.Waited]{call: w.begin("wait %v", states)}
	w.server.wait(states, func(waited api.Waited, err error) {
		r.value = waited
		w.end(r.call, err)
		if err == nil {
			w.judge.waited(waited)
		}
	})
	return r
}

// callAnswer answers the question with the id in params, or else the one that is open now.
func (w *world) callAnswer(params api.AnswerParams) *permit {
	id := params.Question
	if id == "" {
		id = questionID(w.server.pane)
	}
	p := &permit{request: w.judge.meanings[id], option: allowOnce}
	switch {
	case params.Effect == api.EffectDeny:
		p.option = deny
	case params.Always:
		p.option = allowAlways
	}
	p.call = w.begin("answer %v to %q, which is %v", p.option, params.Question, p.request)
	w.judge.permits = append(w.judge.permits, p)
	w.server.answer(params, func(err error) {
		w.end(p.call, err)
		w.judge.answered(p)
	})
	return p
}

func (w *world) callInterrupt() *permit {
	p := &permit{call: w.begin("interrupt")}
	w.judge.permits = append(w.judge.permits, p)
	known := w.judge.knownWork()
	w.server.interrupt(func(err error) {
		w.end(p.call, err)
		w.judge.interrupted(p, known)
	})
	return p
}

// personPresses presses a key by its name in tmux, and returns why it was refused.
func (w *world) personPresses(name string) error {
	key, err := engine.ParseKey(name)
	must(err)
	if err = w.server.press(key); err != nil {
		w.tell("person", "may not press %s: %v", name, err)
	}
	return err
}

func questionID(pane api.Pane) string {
	if pane.Question == nil {
		return ""
	}
	return pane.Question.ID
}
