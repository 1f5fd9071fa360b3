package agent

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/hailmux/hailmux/internal/sys/bounded"
	"github.com/hailmux/hailmux/internal/text/jsonl"
)

// ForkCopy names the file in a launch's Dir from which [Forking.FromCopy] starts a fork.
const ForkCopy = "fork.jsonl"

// Forking says how an agent forks a session as it was before one of its prompts.
// At most one way is set. Each names the place by an id of its own, the cut.
type Forking struct {
	// FromCopy is set if it takes a transcript's path in place of a session's id. It then
	// forks a copy that ends at the record whose [Record.ID] is the cut.
	FromCopy bool
	// BeforeTurn has the agent make a session of the turns of l.Resume that come
	// before the one whose [Record.Turn] is l.Cut. It returns that session's id.
	BeforeTurn func(a *Agent, l Launch, args Args, ask Asker, talk Talker) (session string, err error)
}

// MakeFork runs [Forking.BeforeTurn] in a launch's folder and environment.
func MakeFork(a *Agent, l Launch) (session string, err error) {
	c, err := newCommandLine(a, l)
	if err != nil {
		return "", err
	}
	session, err = a.Forking.BeforeTurn(a, l, c.args, c.ask, c.talk)
	if err != nil {
		return "", fmt.Errorf("%s did not fork the session: %w", a.Label, err)
	}
	return session, nil
}

// resumeFromCopy has a launch with a cut fork a copy of its session that ends there.
func (c *commandLine) resumeFromCopy() error {
	if !c.agent.Forking.FromCopy {
		return fmt.Errorf("%s cannot fork a session from before a prompt", c.agent.Label)
	}
	transcript := c.agent.FindTranscript(c.Env, c.Resume)
	if transcript == "" {
		return fmt.Errorf("session %s cannot be forked, since its transcript is gone", c.Resume)
	}
	path := filepath.Join(c.Dir, ForkCopy)
	if err := c.agent.copyThrough(transcript, path, c.Cut); err != nil {
		return fmt.Errorf("cannot copy the start of session %s: %w", c.Resume, err)
	}
	c.Resume = path
	return nil
}

// copyThrough copies a transcript's lines up to and including the record with an id.
func (a *Agent) copyThrough(transcript, path, id string) error {
	source, _, err := bounded.Open(transcript)
	if err != nil {
		return err
	}
	defer source.Close()
	var end int64
	err = new(jsonl.Scanner).Forward(source, 0, math.MaxInt64, func(line jsonl.Line) bool {
		if line.Fault() != "" {
			return true
		}
		if record, _ := a.ParseRecord(line.View()); record.ID == id {
			end = line.End
		}
		return end == 0
	})
	if err != nil {
		return err
	}
	if end == 0 {
		return errors.New("its transcript no longer has the place to fork at")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	target, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, io.NewSectionReader(source, 0, end))
	return errors.Join(err, target.Close())
}
