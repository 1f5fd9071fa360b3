package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/internal/terminal"
	"github.com/hailmux/hailmux/ui/internal/display"
)

const prefix = "\x11"

// slowRig is the model on a real display. Its server ends an awaited call only
// when the test lets it.
type slowRig struct {
	*testing.T
	server  *server
	person  *os.File
	shown   *engine.Terminal
	called  chan struct{} // a call has reached the server
	answers chan error    // how it ends

	mu    sync.Mutex
	typed map[string]string // by pane
}

func newSlowRig(t *testing.T, open ...api.Pane) *slowRig {
	r := &slowRig{
		T:       t,
		server:  newServer(open),
		shown:   engine.New(200, 50, 0),
		called:  make(chan struct{}, 8),
		answers: make(chan error),
		typed:   map[string]string{},
	}
	api.Open.Handle(&r.server.mux, r.open)

	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		t.Fatal(err)
	}
	device, err := terminal.NewDevice(pair[0])
	if err != nil {
		t.Fatal(err)
	}
	r.person = os.NewFile(uintptr(pair[1]), "terminal")
	session := display.NewSession(t.Context(), device, api.Size{Cols: 200, Rows: 50}, nil, display.Host{
		Screen:  r.server.Screen,
		Input:   r.record,
		Used:    func() {},
		Mouse:   func() bool { return true },
		Focused: func(string) {},
	})
	options := r.server.options(t, session, r)
	options.Caller = r
	model := New(session.Context(), options)

	var tasks sync.WaitGroup
	tasks.Go(func() {
		_ = session.Run(model)
		_ = device.Close()
	})
	tasks.Go(func() {
		_, _ = io.Copy(r.shown, r.person)
		_ = r.person.Close()
	})
	t.Cleanup(tasks.Wait)
	r.awaitScreen("task-1")
	return r
}

func (r *slowRig) Show(map[string]layout.Size, string) {}
func (r *slowRig) SentTo() *api.FocusParams            { return nil }
func (r *slowRig) UsedAt() time.Time                   { return time.Time{} }

// Invoke delays opening and swapping, and passes every call on.
func (r *slowRig) Invoke(ctx context.Context, request api.Request) (json.RawMessage, error) {
	if request.Name == api.Open.Name || request.Name == api.SwapPanes.Name {
		r.called <- struct{}{}
		select {
		case err := <-r.answers:
			if err != nil {
				return nil, err
			}
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return r.server.mux.Invoke(ctx, request)
}

func (r *slowRig) open(_ context.Context, spec api.Spec) (api.Opened, error) {
	var pane api.Pane
	r.server.change(func(s *server) {
		pane = api.Pane{ID: fmt.Sprint("p", len(s.panes)+1), State: api.StateIdle}
		s.panes = append(s.panes, pane)
		s.layout.Add(pane.ID, layout.Placement{Beside: spec.Beside, Split: layout.Right, NewTab: spec.NewTab})
	})
	return api.Opened{Pane: pane}, nil
}

func (r *slowRig) record(pane string, in engine.Input) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch in := in.(type) {
	case engine.Key:
		r.typed[pane] += in.Text
	case engine.Paste:
		r.typed[pane] += "<" + string(in) + ">"
	}
	return nil
}

func (r *slowRig) press(keys string) { _, _ = r.person.WriteString(keys) }

func (r *slowRig) answer(err error) {
	<-r.called
	r.answers <- err
}

func (r *slowRig) await(get func() string, want string) {
	r.Helper()
	deadline := time.Now().Add(20 * time.Second)
	for !strings.Contains(get(), want) {
		if time.Now().After(deadline) {
			r.Fatalf("no %q in\n%s", want, get())
		}
		time.Sleep(time.Millisecond)
	}
}

func (r *slowRig) awaitScreen(text string) {
	r.Helper()
	r.await(func() string { return r.shown.Text(engine.TextOptions{}) }, text)
}

// awaitTyped waits until the panes have got exactly this, written as a map.
func (r *slowRig) awaitTyped(want string) {
	r.Helper()
	r.await(func() string {
		r.mu.Lock()
		defer r.mu.Unlock()
		return fmt.Sprint(r.typed)
	}, want)
}

func TestKeysTypedWhilePanesOpenAreKeptForThem(t *testing.T) {
	r := newSlowRig(t, idle(1)...)
	r.press("a" + prefix + "|b\x1b[200~paste\x1b[201~c" + prefix + "cd")
	// The screen is drawn while the call is out, so Update is not waiting for it.
	r.awaitScreen("The new pane is slow to open")
	r.press("e")
	r.awaitTyped("map[p1:a]")
	r.answer(nil)
	r.awaitTyped("map[p1:a p2:b<paste>c]")
	r.answer(nil)
	r.awaitTyped("map[p1:a p2:b<paste>c p3:de]")
}

func TestKeysForAPaneThatFailsToOpenReachNoOther(t *testing.T) {
	r := newSlowRig(t, idle(2)...)
	r.press(prefix + "|rm -r build\r")
	r.awaitScreen("slow to open")
	r.answer(errors.New("no such shell"))
	r.awaitScreen("no such shell")
	r.press(prefix + "ok")
	r.awaitTyped("map[p2:k]")
}

func TestThePrefixGivesUpOnASlowPane(t *testing.T) {
	r := newSlowRig(t, idle(2)...)
	r.press(prefix + "|kept")
	r.awaitScreen("slow to open")
	r.press(prefix + "oa")
	r.awaitTyped("map[p2:a]")

	// Whenever the abandoned call ends, the person still hears of its failure.
	r.answer(errors.New("the host is down"))
	r.awaitScreen("the host is down")
	r.press("b")
	r.awaitTyped("map[p2:ab]")
}

func TestKeysAfterASwapFollowTheNewOrder(t *testing.T) {
	r := newSlowRig(t, idle(3)...)
	r.press(prefix + "}" + prefix + "ok")
	r.answer(nil)
	r.awaitTyped("map[p3:k]")
}
