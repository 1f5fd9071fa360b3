package agent

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
	parts, err := a.partsThrough(source, id)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	target, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, io.MultiReader(parts...))
	return errors.Join(err, target.Close())
}

// partsThrough returns a transcript up to the end of a record, without the lines that belong after it.
// There can be such lines, since one agent may write a quick answer to a new transcript
// ahead of its root, the record that follows no other.
func (a *Agent) partsThrough(source io.ReaderAt, id string) (parts []io.Reader, err error) {
	type link struct {
		id, parent string
		start, end int64
	}
	var links []link
	found := false
	err = new(jsonl.Scanner).Forward(source, 0, math.MaxInt64, func(line jsonl.Line) bool {
		if line.Fault() != "" {
			return true
		}
		if record, _ := a.ParseRecord(line.View()); record.ID != "" {
			links = append(links, link{strings.Clone(record.ID), strings.Clone(record.Parent), line.Start, line.End})
			found = record.ID == id
		}
		return !found
	})
	if err != nil || !found {
		return nil, cmp.Or(err, errors.New("its transcript no longer has the place to fork at"))
	}

	root := max(slices.IndexFunc(links, func(l link) bool { return l.parent == "" }), 0)
	kept := map[string]bool{}
	for _, l := range links[root:] {
		kept[l.id] = true
	}
	var from int64
	for _, early := range links[:root] {
		kept[early.id] = kept[early.parent]
		if !kept[early.id] {
			parts = append(parts, io.NewSectionReader(source, from, early.start-from))
			from = early.end
		}
	}
	return append(parts, io.NewSectionReader(source, from, links[len(links)-1].end-from)), nil
}
