package rpc

import (
	"context"
	"fmt"
	"io"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/api"
)

func requests(method string, count int) []string {
	var all []string
	for id := range count {
		all = append(all, fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q}`, id, method))
	}
	return all
}

func lines(messages []string) string { return strings.Join(messages, "\n") + "\n" }

// bulkyCalls has a call whose result is 1 MiB, and counts its uses.
func bulkyCalls(made *atomic.Int32) *api.Mux {
	mux := sampleCalls()
	result := strings.Repeat("x", 1<<20)
	api.Method[api.Nothing, string]{Name: "bulky", Bulky: true}.Handle(mux, func(context.Context, api.Nothing) (string, error) {
		made.Add(1)
		return result, nil
	})
	return mux
}

func TestAClientThatDoesNotReadIsHeldBackAndLosesNothing(t *testing.T) {
	const asked = 50
	var made atomic.Int32
	socket, replies := dialRaw(t, bulkyCalls(&made))
	io.WriteString(socket, lines(requests("bulky", asked)))

	for seen := int32(-1); seen < pauseAtUnsent>>20 || seen != made.Load(); time.Sleep(200 * time.Millisecond) {
		seen = made.Load()
	}
	if got := made.Load(); got > pauseAtUnsent>>20+2*maxTurns {
		t.Errorf("%d replies were made for a client that reads none", got)
	}
	for range asked {
		if line, err := replies.ReadString('\n'); len(line) < 1<<20 {
			t.Fatalf("got %q, %v", line, err)
		}
	}
}

func TestAClientMaySendManyRequestsBeforeItReads(t *testing.T) {
	const asked = 3 * maxRunning
	socket, replies := dialRaw(t, sampleCalls())
	io.WriteString(socket, lines(requests("minus", asked)))
	for range asked {
		if line, err := replies.ReadString('\n'); !strings.Contains(line, `"result":0`) {
			t.Fatalf("got %q, %v", line, err)
		}
	}
}

func TestACallPastTheLimitIsRefusedAndCancelStillWorks(t *testing.T) {
	socket, replies := dialRaw(t, sampleCalls())
	io.WriteString(socket, lines(requests("wait", maxRunning+1))+`{"jsonrpc":"2.0","method":"cancel","params":{"id":5}}`+"\n")
	refused, _ := replies.ReadString('\n')
	if gjson.Get(refused, "id").Int() != maxRunning || gjson.Get(refused, "error.data.code").Str != api.CodeOverflow {
		t.Errorf("the first reply is %s", refused)
	}
	if cancelled, _ := replies.ReadString('\n'); gjson.Get(cancelled, "id").Int() != 5 {
		t.Errorf("the second reply is %s", cancelled)
	}
}

// Each of these calls ends only once all have begun. Paced, that would take minutes.
func TestSlowCallsAllBeginAtOnce(t *testing.T) {
	const asked = 2000
	for name, call := range map[string]api.Call{
		"an ordinary call":        {Name: "slow"},
		"a bulky call that waits": {Name: "slow", Bulky: true, Retry: api.Waiting},
		"one for another machine": {Name: "slow", Bulky: true, Route: api.ToPane},
	} {
		t.Run(name, func(t *testing.T) {
			var begun atomic.Int32
			all := make(chan struct{})
			slow := func(ctx context.Context, _ api.Nothing) (int, error) {
				if begun.Add(1) == asked {
					close(all)
				}
				select {
				case <-all:
				case <-ctx.Done():
				}
				return 0, nil
			}
			mux := &api.Mux{}
			api.Method[api.Nothing, int](call).Handle(mux, slow)
			if call.Route == api.ToPane {
				host := &api.Mux{}
				api.Method[api.Nothing, int]{Name: call.Name}.Handle(host, slow)
				mux.Forward = func(api.Request, reflect.Type) api.Caller { return host }
			}
			socket, replies := dialRaw(t, mux)
			if err := socket.SetDeadline(time.Now().Add(20 * time.Second)); err != nil {
				t.Fatal(err)
			}
			io.WriteString(socket, lines(requests("slow", asked)))
			if _, err := replies.ReadString('\n'); err != nil {
				t.Errorf("only %d began: %v", begun.Load(), err)
			}
		})
	}
}

func TestBulkyCallsThatHangHoldUpNoOtherCallAndTheirOwnKindNotForLong(t *testing.T) {
	mux := bulkyCalls(new(atomic.Int32))
	var begun atomic.Int32
	api.Method[api.Nothing, int]{Name: "hangs", Bulky: true}.Handle(mux, func(ctx context.Context, _ api.Nothing) (int, error) {
		if begun.Add(1) <= 5*maxTurns/2 {
			<-ctx.Done()
		}
		return 0, nil
	})
	socket, replies := dialRaw(t, mux)
	io.WriteString(socket, lines(requests("hangs", 3*maxTurns))+`{"jsonrpc":"2.0","id":"other","method":"bulky"}`+"\n")
	if line, _ := replies.ReadString('\n'); gjson.Get(line, "id").Str != "other" {
		t.Errorf("the first reply is %.80s", line)
	}
	if line, err := replies.ReadString('\n'); !strings.Contains(line, `"result":0`) {
		t.Errorf("the second reply is %.80s, %v", line, err)
	}
}

func TestABurstPastTheLimitIsNotRefusedWhileItsCallsKeepEnding(t *testing.T) {
	const asked = maxRunning + 500
	var begun atomic.Int32
	full := make(chan struct{})
	mux := &api.Mux{}
	api.Method[api.Nothing, int]{Name: "slow"}.Handle(mux, func(context.Context, api.Nothing) (int, error) {
		if begun.Add(1) == maxRunning {
			time.AfterFunc(20*time.Millisecond, func() { close(full) })
		}
		<-full
		return 0, nil
	})
	socket, replies := dialRaw(t, mux)
	io.WriteString(socket, lines(requests("slow", asked)))
	for range asked {
		if line, err := replies.ReadString('\n'); !strings.Contains(line, `"result":0`) {
			t.Fatalf("got %q, %v", line, err)
		}
	}
}

func TestABatchHoldsOnlySoMuchAndThenGivesItBack(t *testing.T) {
	const fit = maxHeld>>20 - 1 // Each response is a little over 1 MiB.
	socket, replies := dialRaw(t, bulkyCalls(new(atomic.Int32)))
	for _, c := range []struct{ asked, refused int }{{fit + 5, 5}, {2, 0}} {
		io.WriteString(socket, "["+strings.Join(requests("bulky", c.asked), ",")+"]\n")
		line, _ := replies.ReadString('\n')
		if strings.Count(line, `"jsonrpc"`) != c.asked || strings.Count(line, api.CodeOverflow) != c.refused {
			t.Errorf("of %d calls, %d were answered and %d refused", c.asked, strings.Count(line, `"jsonrpc"`), strings.Count(line, api.CodeOverflow))
		}
	}
}

func TestAClientThatLeavesFarTooMuchUnreadIsDropped(t *testing.T) {
	near, far := socketPair(t)
	out := newOutbox(far)
	defer out.close()
	line := make([]byte, 1<<20)
	var end int64
	for range dropAtUnsent>>20 + 2 {
		end = out.put(line)
	}
	if err := out.awaitSent(end); err == nil {
		t.Error("all was sent")
	}
	if got, _ := io.Copy(io.Discard, near); got > 4<<20 {
		t.Errorf("%d bytes were kept for it", got)
	}
}

func TestAReplyThatCannotBeReadFailsItsCallWithTheReason(t *testing.T) {
	for reply, want := range map[string]string{
		`{"jsonrpc":"2.0","id":1,"result":` + strings.Repeat("[", 20_000): "exceeded max depth",
		strings.Repeat("x", 2<<20):                                        "over 1 MiB",
	} {
		near, far := socketPair(t)
		go io.WriteString(far, reply+"\n")
		if _, err := echo.Call(t.Context(), NewLimitedConn(near, 1<<20), text{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
