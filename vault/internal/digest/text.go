package digest

import (
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/vault/internal/index"
)

// textGap keeps the words of two messages in one line from being neighbours.
const textGap = 100

// EachText visits the text of a record's messages, each with its field and its
// offset among all the text of the record.
func EachText(f *index.File, record *agent.Record, visit func(text string, field index.Field, offset int)) {
	offset := 0
	for _, m := range record.Messages {
		visit(m.Text, fieldOf(f, record, m), offset)
		offset += len(m.Text) + textGap
	}
}

func fieldOf(f *index.File, record *agent.Record, m agent.Message) index.Field {
	switch {
	case m.Kind == api.MessageNotice:
		return index.FieldNotice
	case !Said(f, record, m):
		return index.FieldWork
	case m.Kind == api.MessagePrompt:
		return index.FieldPrompt
	}
	return index.FieldAnswer
}
