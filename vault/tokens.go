package vault

import (
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/jsonl"
	"github.com/hailmux/hailmux/vault/internal/digest"
)

// maxTurnReach is how many bytes before and after a page are read to find the
// ends of its turns. A turn that reaches further is not counted, since a part of the sum would be wrong.
const maxTurnReach = 16 << 20

func (s spot) before(other spot) bool {
	return s.stretch < other.stretch || s.stretch == other.stretch && s.offset < other.offset
}

// turnsAround adds up the tokens of each turn that has a part between two spots.
func (r *reader) turnsAround(first, end spot) ([]api.TurnTokens, error) {
	start, meter, err := r.turnStart(first)
	if err != nil {
		return nil, err
	}
	sum := turnSum{meter: meter}
	beyond := int64(0)
	err = r.walkLines(start, false, func(stretch int, line jsonl.Line) bool {
		at := spot{stretch, line.Start}
		record := r.ownRecord(stretch, line)
		if !at.before(end) {
			if beginsTurn(&record) {
				return false
			}
			beyond += line.End - line.Start
		}
		sum.add(&record, r.position(at))
		return beyond <= maxTurnReach
	})
	if beyond <= maxTurnReach {
		sum.closeTurn()
	}
	return sum.turns, err
}

// turnStart finds the last prompt before a spot, and the running total that
// stood before that prompt. With no prompt in reach, it returns the spot.
func (r *reader) turnStart(from spot) (start spot, meter agent.Meter, err error) {
	start = from
	read := int64(0)
	err = r.walkLines(from, true, func(stretch int, line jsonl.Line) bool {
		record := r.ownRecord(stretch, line)
		if start == from && beginsTurn(&record) {
			start = spot{stretch, line.Start}
		} else if start != from && record.ContextUsed() > 0 {
			meter.Total = record.Total
			return false
		}
		read += line.End - line.Start
		return read <= maxTurnReach
	})
	return start, meter, err
}

// ownRecord parses a line, unless a subagent has written it into its parent's transcript.
func (r *reader) ownRecord(stretch int, line jsonl.Line) agent.Record {
	s := &r.stretches[stretch]
	record, _ := digest.Parse(s.root.Agent, line)
	if record.Sidechain && !s.Subagent {
		return agent.Record{}
	}
	return record
}

func beginsTurn(record *agent.Record) bool {
	return slices.ContainsFunc(record.Messages, func(m agent.Message) bool {
		return m.Kind == api.MessagePrompt || m.Kind == api.MessageCommand
	})
}

// turnSum adds up records, in order, turn by turn.
type turnSum struct {
	turns []api.TurnTokens
	meter agent.Meter

	open      api.TurnTokens // it has no First until a prompt has come
	responses map[string]agent.Tokens
}

func (s *turnSum) add(record *agent.Record, at api.Position) {
	if beginsTurn(record) {
		s.closeTurn()
		s.open = api.TurnTokens{First: at}
		s.responses = map[string]agent.Tokens{}
	}
	tokens := s.meter.Read(record)
	if s.open.First == "" {
		return
	}
	if len(record.Messages) > 0 {
		s.open.Last = at
	}
	if tokens == (agent.Tokens{}) {
		return
	}
	// A response can span lines, of which the last has its totals.
	response := strings.Clone(record.Response)
	if response == "" {
		response = string(at)
	}
	for _, aside := range record.Aside {
		tokens = tokens.Plus(aside.Tokens)
	}
	s.responses[response] = tokens
}

func (s *turnSum) closeTurn() {
	if len(s.responses) == 0 {
		return
	}
	turn := s.open
	for _, tokens := range s.responses {
		turn.Input += tokens.Input + tokens.CacheRead + tokens.CacheWrite
		turn.Cached += tokens.CacheRead
		turn.Output += tokens.Output
	}
	s.turns = append(s.turns, turn)
}
