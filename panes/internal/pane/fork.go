package pane

import (
	"os"
	"path/filepath"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
)

// introduce gives the conversation what a fork begins with. It runs on the loop.
func (p *Pane) introduce(first Start) {
	p.talk.Offer(first.Offer)
	if first.Notice != "" {
		p.talk.Tell(first.Notice)
	}
}

// makeFork has the agent write the session that a launch is to fork. The pane
// holds that from then on, and the launch that is returned resumes it.
func (p *Pane) makeFork(a *agent.Agent, how agent.Launch) (agent.Launch, error) {
	id, err := launch.MakeFork(a, how)
	if err != nil {
		return how, err
	}
	p.do(func() {
		session := &p.record.Session
		session.ID = id
		session.Written = true
		session.Fresh = true
	})
	how.Resume = id
	how.Fork = false
	how.Cut = ""
	return how, nil
}

// removeForkCopy comes once the fork has a transcript of its own, or the original is erased. A restart makes the copy again.
func (s *Shared) removeForkCopy(pane string) {
	_ = os.Remove(filepath.Join(s.wiringOf(pane), agent.ForkCopy)) // It goes with the pane at the latest.
}

// TurnOf returns the id of the pane's turn in a session that a prompt began, or "".
func (p *Pane) TurnOf(session string, prompt api.ForkPoint) (id string) {
	if a := p.shared.agents().Named(prompt.Agent); a != nil {
		p.do(func() { id = p.talk.TurnOf(a.Keys, session, prompt) })
	}
	return id
}
