// Package messages answers the feed [api.Messages]. It asks the server about
// the turn, and reads the agent's transcript whenever that grows.
package messages

import (
	"context"
	"os"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/watch"
)

const (
	// transcriptLag is how long the last answer may take to reach the
	// transcript after the agent has said that the turn is done.
	transcriptLag = time.Second
	// unwatchedInterval is how often a transcript is tried while it cannot be
	// watched. An agent names its transcript before it creates the file.
	unwatchedInterval = 50 * time.Millisecond
)

// Service answers the feed.
type Service struct {
	Server api.Caller
	Agents func() agent.Registry
	// WatchPanes calls changed after any pane has changed, until stop.
	WatchPanes func(changed func()) (stop func())
}

// Register handles the feed.
func (s Service) Register(mux *api.Mux) { api.Messages.Handle(mux, s.serve) }

// feed is one caller's progress through a turn.
type feed struct {
	Service
	params api.MessagesParams
	send   func(api.TurnMessage) error

	transcript transcript
	count      int      // the messages that were read
	answers    []string // the text of the answers among them
}

func (s Service) serve(ctx context.Context, params api.MessagesParams, send func(api.TurnMessage) error) error {
	f := &feed{Service: s, params: params, send: send}
	turn, err := f.turn(ctx)
	if err != nil {
		return err
	}
	f.params.Turn = turn.ID // "The latest" must not move on to the next turn.
	if params.Wait {
		return f.follow(ctx)
	}
	_, err = f.sendNew(ctx)
	return err
}

func (f *feed) turn(ctx context.Context) (api.Turn, error) {
	return api.Result.Call(ctx, f.Server, api.ResultParams{Pane: f.params.Pane, Turn: f.params.Turn})
}

// follow sends messages as they come, until the turn has ended.
func (f *feed) follow(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	changed := make(chan struct{}, 1)
	notify := func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	}
	stopWatching := f.WatchPanes(notify)
	defer stopWatching()
	go func() {
		// A turn can end without any change to its pane's description.
		_, _ = api.Result.Call(ctx, f.Server, api.ResultParams{Pane: f.params.Pane, Turn: f.params.Turn, Wait: true, PastQuestions: true})
		notify()
	}()

	watched := ""
	var lagOver <-chan time.Time
	for {
		// The watch comes before the reading, so that no write falls between them.
		if path := f.transcript.path; path != watched && watchFile(ctx, path, notify) == nil {
			watched = path
		}
		turn, err := f.sendNew(ctx)
		if err != nil || f.isComplete(turn) {
			return err
		}
		if turn.State.Ended() && lagOver == nil {
			lagOver = time.After(transcriptLag)
		}
		var tryAgain <-chan time.Time
		if f.transcript.path != watched {
			tryAgain = time.After(unwatchedInterval)
		}
		select {
		case <-changed:
		case <-tryAgain:
		case <-lagOver:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// isComplete reports whether a turn has ended, and nothing more of it is to be expected.
func (f *feed) isComplete(turn api.Turn) bool {
	if turn.State != api.TurnDone || f.transcript.path == "" {
		return turn.State.Ended()
	}
	return strings.HasSuffix(strings.Join(f.answers, "\n\n"), strings.TrimSpace(string(turn.Response)))
}

// sendNew sends what the transcript has gained. It returns the turn as it stood
// before the reading, so a turn that has ended was read after its end.
func (f *feed) sendNew(ctx context.Context) (api.Turn, error) {
	before, err := f.turn(ctx)
	if err != nil || before.StartedAt == nil {
		return before, err
	}
	pane, err := api.Get.Call(ctx, f.Server, api.PaneRef{Pane: f.params.Pane})
	if err != nil {
		return before, err
	}
	author := f.Agents().Named(string(pane.Agent))
	if author == nil || pane.Transcript == "" {
		return before, nil
	}
	records := f.transcript.readNew(author, string(pane.Transcript), *before.StartedAt)
	// The next turn may have begun during the reading, so its end is asked for afterwards.
	after, err := f.turn(ctx)
	if err != nil {
		return before, err
	}
	for _, message := range f.transcript.ownMessages(records, after.EndedAt) {
		if err := f.sendOne(message); err != nil {
			return before, err
		}
	}
	return before, nil
}

func (f *feed) sendOne(message agent.Message) error {
	index := f.count
	f.count++
	if text := strings.TrimSpace(message.Text); message.Kind == api.MessageAnswer && text != "" {
		f.answers = append(f.answers, text)
	}
	if index < f.params.From {
		return nil
	}
	return f.send(api.TurnMessage{Index: index, Kind: message.Kind, Text: message.Text, Tool: message.Tool, CallID: message.CallID})
}

// watchFile calls changed after each write to a file, until ctx ends.
func watchFile(ctx context.Context, path string, changed func()) error {
	if _, err := os.Stat(path); err != nil {
		return err
	}
	watcher := watch.New(func(watch.Change) { changed() })
	watcher.Content(path)
	if err := watcher.Err(); err != nil {
		watcher.Close()
		return err
	}
	context.AfterFunc(ctx, watcher.Close)
	return nil
}
