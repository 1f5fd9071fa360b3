package rpc

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"go.uber.org/goleak"

	"github.com/hailmux/hailmux/internal/api"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type text struct{ Text string }

var (
	echo  = api.Method[text, string]{Name: "echo"}
	count = api.Feed[api.Nothing, int]{Name: "count"}
)

func socketPair(t *testing.T) (a, b *net.UnixConn) {
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		t.Fatal(err)
	}
	var conns []*net.UnixConn
	for _, fd := range fds {
		file := os.NewFile(uintptr(fd), "socket")
		conn, err := net.FileConn(file)
		if err != nil {
			t.Fatal(err)
		}
		file.Close()
		t.Cleanup(func() { conn.Close() })
		conns = append(conns, conn.(*net.UnixConn))
	}
	return conns[0], conns[1]
}

func serve(t *testing.T, mux *api.Mux) *Conn {
	near, far := socketPair(t)
	go (&Server{Calls: mux, Version: "v0.1"}).Serve(t.Context(), far)
	return NewConn(near)
}

func TestAFeedSendsItsItemsInOrderAndEndsWhenTheCallerDoes(t *testing.T) {
	mux, ended := &api.Mux{}, make(chan struct{})
	count.Handle(mux, func(ctx context.Context, _ api.Nothing, send func(int) error) error {
		defer close(ended)
		for i := range 100 {
			_ = send(i)
		}
		<-ctx.Done()
		return nil
	})
	var got []int
	enough := errors.New("enough")
	err := count.Each(t.Context(), serve(t, mux), api.Nothing{}, func(i int) error {
		if got = append(got, i); i == 2 {
			return enough
		}
		return nil
	})
	if <-ended; !errors.Is(err, enough) || !slices.Equal(got, []int{0, 1, 2}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestErrorsKeepTheirCodeAndAPanicFailsOnlyItsCall(t *testing.T) {
	mux := &api.Mux{}
	echo.Handle(mux, func(_ context.Context, s text) (string, error) {
		if s.Text == "panic" {
			panic("boom")
		}
		return "", api.Errorf(api.CodeRefused, "no %s", s.Text)
	})
	conn := serve(t, mux)
	if _, err := echo.Call(t.Context(), conn, text{"panic"}); api.CodeOf(err) != api.CodeFailed || !strings.Contains(err.Error(), "boom") {
		t.Errorf("a panic gave %v", err)
	}
	if _, err := echo.Call(t.Context(), conn, text{"way"}); api.CodeOf(err) != api.CodeRefused || err.Error() != "no way" {
		t.Errorf("a refusal gave %v", err)
	}
}

func TestACallThatTheServerLacksSaysThatItIsOlder(t *testing.T) {
	_, err := echo.Call(t.Context(), serve(t, &api.Mux{}), text{})
	if api.CodeOf(err) != api.CodeUnknownCall || !strings.Contains(err.Error(), "the server (v0.1) is older") {
		t.Errorf("got %v", err)
	}
}

func TestDescriptorsTravelWithACall(t *testing.T) {
	mux := &api.Mux{}
	echo.Handle(mux, func(ctx context.Context, s text) (string, error) {
		file := os.NewFile(uintptr(TakeFDs(ctx)[0]), "pipe")
		defer file.Close()
		_, err := file.WriteString(s.Text)
		return "", err
	})
	r, w, _ := os.Pipe()
	defer r.Close()
	_, _ = echo.Call(WithFDs(t.Context(), int(w.Fd())), serve(t, mux), text{"through the pipe"})
	w.Close()
	if got, _ := io.ReadAll(r); string(got) != "through the pipe" {
		t.Errorf("got %q", got)
	}
}

func TestAnotherUserIsRefused(t *testing.T) {
	_, far := socketPair(t)
	if pid, err := admit(far, os.Geteuid()); err != nil || pid != os.Getpid() {
		t.Errorf("the same user: pid %d, %v", pid, err)
	}
	if _, err := admit(far, os.Geteuid()+1); api.CodeOf(err) != api.CodeRefused {
		t.Errorf("another user: %v", err)
	}
}

func TestABannerBeforeTheGreetingIsSkipped(t *testing.T) {
	near, far := socketPair(t)
	far.Write([]byte("Welcome!\n{\"not\": \"ours\"}\nno newline"))
	go (&Server{Calls: &api.Mux{}, Version: "v0.1"}).Serve(t.Context(), far)
	if hello, err := NewConn(near).Hello(t.Context()); err != nil || hello.Version != "v0.1" {
		t.Errorf("got %+v, %v", hello, err)
	}
}

func TestWhatIsNotKnownIsNull(t *testing.T) {
	got, _ := json.Marshal(api.Option{Label: "Red"})
	if string(got) != `{"label":"Red","effect":null}` {
		t.Errorf("got %s", got)
	}
}
