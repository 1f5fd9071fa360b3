package vault

import (
	"context"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/jsonl"
	"github.com/hailmux/hailmux/vault/internal/digest"
)

// ForkPoint finds the place before a prompt, or says why the session's agent cannot fork there.
// IsOpen says that a pane's agent has the session.
func (v *Vault) ForkPoint(ctx context.Context, ref Ref, number int, isOpen bool) (api.ForkPoint, error) {
	s, r, err := v.newReader(ctx, ref, false)
	if err != nil {
		return api.ForkPoint{}, err
	}
	defer r.close()
	if slices.ContainsFunc(s.chain, func(p piece) bool { return !p.Done }) {
		return api.ForkPoint{}, api.Errorf(api.CodeRefused, "the session is still being indexed, so its prompts have no numbers yet; try again in a moment")
	}
	at, err := r.findPrompt(number)
	if err != nil {
		return api.ForkPoint{}, err
	}
	point, err := r.describePrompt(at, number)
	if err != nil {
		return point, err
	}
	isFirst, err := r.isFirst(at, point)
	if isFirst || err != nil {
		return point, err
	}

	root := s.last().root
	switch a := root.Agent.Whole(); {
	case a.Forking.BeforeTurn != nil:
		point.Cut, err = r.turnBegunBy(at, number, a)
	case !a.Forking.FromCopy:
		err = api.Errorf(api.CodeRefused, "%s cannot fork a conversation from before a prompt; it can only fork the whole of one", a.Label)
	case len(s.chain) > 1 && (isOpen || root.HasOpen(s.ID)):
		// See [Vault.Restore]. The agent's file lacks the earlier part until then.
		err = api.Errorf(api.CodeRefused, "the session's transcript was purged while it ran, and is in two parts; quit its agent, and fork it then")
	default:
		point.Cut, err = r.recordBefore(at)
	}
	return point, err
}

func (r *reader) findPrompt(number int) (spot, error) {
	count := 0
	for i, s := range r.stretches {
		prompts := s.prompts()
		count += len(prompts)
		if s.promptsBefore < number && number <= count {
			return spot{i, prompts[number-s.promptsBefore-1]}, nil
		}
	}
	if count == 0 {
		return spot{}, api.Errorf(api.CodeUsage, "there is no prompt %d: the session has none", number)
	}
	return spot{}, api.Errorf(api.CodeUsage, "there is no prompt %d: the session's prompts go from 1 to %d", number, count)
}

func (r *reader) describePrompt(at spot, number int) (api.ForkPoint, error) {
	s := r.stretches[at.stretch]
	point := api.ForkPoint{Agent: s.root.Agent.Name, Session: s.Session, Number: number}
	var parts []string
	err := r.walk(at, false, nil, func(start, _ spot, messages []api.Message) bool {
		for _, m := range messages {
			if m.Kind == api.MessagePrompt && start == at {
				parts = append(parts, m.Text)
				point.Time = m.Time
			}
		}
		return false
	})
	if err == nil && len(parts) == 0 {
		err = api.Errorf(api.CodeFailed, "the transcript changed while it was read; try again")
	}
	point.Text = strings.Join(parts, "\n")
	// More could not be offered, and would not fit in a call.
	point.Text = strings.ToValidUTF8(point.Text[:min(len(point.Text), api.MaxPrompt)], "")
	return point, err
}

// isFirst reports whether no message comes before a prompt. A later one may have been written ahead of it.
func (r *reader) isFirst(at spot, prompt api.ForkPoint) (bool, error) {
	isFirst := true
	err := r.walk(at, true, nil, func(_, _ spot, messages []api.Message) bool {
		isFirst = prompt.Number == 1 && messages[0].Time.After(prompt.Time)
		return isFirst
	})
	return isFirst, err
}

// recordBefore returns the id of the last record before a spot that was not rewound.
func (r *reader) recordBefore(at spot) (id string, err error) {
	err = r.walkRecordsBack(at, func(record agent.Record) bool {
		id = strings.Clone(record.ID)
		return id == ""
	})
	if err == nil && id == "" {
		err = errNoCut()
	}
	return id, err
}

// turnBegunBy returns the agent's id for the turn that a prompt began.
func (r *reader) turnBegunBy(at spot, number int, a *agent.Agent) (id string, err error) {
	first := number // of the prompts in its turn
	err = r.walkRecordsBack(at, func(record agent.Record) bool {
		if slices.ContainsFunc(record.Messages, func(m agent.Message) bool { return m.Kind == api.MessagePrompt }) {
			first--
		}
		id = strings.Clone(record.Turn)
		return id == ""
	})
	switch {
	case err != nil:
		return "", err
	case id == "":
		return "", errNoCut()
	case first < number:
		return "", api.Errorf(api.CodeRefused, "prompt %d came in the middle of a turn, and %s forks only between turns; that turn began with prompt %d", number, a.Label, first)
	}
	return id, nil
}

func errNoCut() error {
	return api.Errorf(api.CodeRefused, "the session's transcript is in a format too old to be forked from before a prompt")
}

// walkRecordsBack visits the conversation's records before a spot, also those with no message.
// A record's strings last only for its visit.
func (r *reader) walkRecordsBack(from spot, visit func(agent.Record) bool) error {
	return r.walkLines(from, true, func(stretch int, line jsonl.Line) bool {
		record, _ := digest.Parse(r.stretches[stretch].root.Agent, line)
		return record.Sidechain || visit(record)
	})
}
