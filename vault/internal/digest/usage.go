package digest

import (
	"hash/fnv"
	"io"
	"strconv"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/text/jsonl"
	"github.com/hailmux/hailmux/vault/internal/index"
)

// minUniqueID is the length from which a response's id is taken for a random one,
// which no other response has. Some gateways count their responses from 1 instead.
const minUniqueID = 20

// addUsage notes the tokens of a record's response, under each model that had a part in it.
func (f *fold) addUsage(line jsonl.Line, r *agent.Record) {
	tokens := f.Carry.Meter.Read(r)
	if f.Base != "" && !f.Carry.Answered {
		// Until a response has come, a total is only the last of its base once more.
		f.Carry.Answered = r.Response != "" && r.Total == (agent.Tokens{})
		return
	}
	if tokens == (agent.Tokens{}) {
		return
	}
	response := r.Response
	if response == "" {
		response = f.Path + strconv.FormatInt(line.Start, 10)
	}
	recordID := r.ID
	if len(response) >= minUniqueID {
		recordID = "" // A fork may give its copies new ones.
	}
	u := index.Usage{Response: hash(response), Record: hash(response + recordID), Time: f.Started / 1000, Model: f.Model, Tokens: tokens}
	setFact(&u.Model, r.Model)
	if !r.Time.IsZero() {
		u.Time = r.Time.Unix()
	}
	f.addResponse(u)
	for i, aside := range r.Aside {
		step := "#" + strconv.Itoa(i)
		other := index.Usage{Response: hash(response + step), Record: hash(response + recordID + step), Time: u.Time, Model: u.Model, Tokens: aside.Tokens}
		setFact(&other.Model, aside.Model)
		f.addResponse(other)
	}
}

// addResponse replaces the line before it if that is of the same response, since the last has the totals.
func (f *fold) addResponse(u index.Usage) {
	if n := len(f.usage); n > 0 && f.usage[n-1].Response == u.Response {
		f.usage[n-1] = f.usage[n-1].CorrectedBy(u)
		return
	}
	f.usage = append(f.usage, u)
}

func hash(text string) int64 {
	h := fnv.New64a()
	_, _ = io.WriteString(h, text)
	return int64(h.Sum64() >> 9) // 55 bits take eight bytes as a varint.
}
