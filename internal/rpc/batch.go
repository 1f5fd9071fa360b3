package rpc

import (
	"context"
	"sync"

	"github.com/tidwall/gjson"
)

// maxBatch is how many messages a batch may hold.
const maxBatch = 1000

// batch collects the responses to an array of messages, in the order of their requests.
type batch struct {
	load *load
	due  sync.WaitGroup

	mu        sync.Mutex
	responses [][]byte
}

func (s *session) takeBatch(ctx context.Context, messages gjson.Result) {
	if count := messages.Get("#").Int(); count == 0 || count > maxBatch {
		s.respond(invalidRequest(nil, "a batch must hold from 1 to 1,000 messages"))
		return
	}
	b := &batch{load: s.load}
	for _, message := range messages.Array() {
		s.out.awaitRoom()
		s.take(ctx, message, b.expect)
	}
	finish := func() {
		b.due.Wait()
		if line := b.takeLine(); len(line) > 0 {
			s.out.put(line...)
		}
	}
	if b.isComplete() {
		finish() // So refused messages fill the outbox, and hold their sender back.
	} else {
		s.calls.Go(finish)
	}
}

// expect keeps a place for one response, and returns the function that fills it.
func (b *batch) expect() func(frame) {
	b.mu.Lock()
	defer b.mu.Unlock()
	place := len(b.responses)
	b.responses = append(b.responses, nil)
	b.due.Add(1)
	return func(response frame) {
		defer b.due.Done()
		text := b.hold(response)
		b.mu.Lock()
		defer b.mu.Unlock()
		b.responses[place] = text
	}
}

// hold counts a response as part of the connection's load. One that is too large for that becomes an error.
func (b *batch) hold(response frame) []byte {
	text := encodeResponse(response)
	if err := b.load.hold(len(text)); err != nil {
		text = encodeResponse(errorFrame(response.ID, err))
		b.load.adjust(len(text))
	}
	return text
}

func (b *batch) isComplete() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, text := range b.responses {
		if text == nil {
			return false
		}
	}
	return true
}

// takeLine returns the pieces of the reply, of which notifications alone have none.
func (b *batch) takeLine() [][]byte {
	var pieces [][]byte
	before := "["
	for _, text := range b.responses {
		pieces = append(pieces, []byte(before), text)
		before = ","
		b.load.adjust(-len(text))
	}
	if pieces == nil {
		return nil
	}
	return append(pieces, []byte("]"))
}
