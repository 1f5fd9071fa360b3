package rpc

import (
	"context"
	"fmt"
	"io"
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
	api.Method[api.Nothing, string]{Name: "bulky"}.Handle(mux, func(context.Context, api.Nothing) (string, error) {
		made.Add(1)
		return result, nil
	})
	return mux
}

func TestAClientThatDoesNotReadIsHeldBackAndLosesNothing(t *testing.T) {
	const asked = 30
	var made atomic.Int32
	socket, replies := dialRaw(t, bulkyCalls(&made))
	io.WriteString(socket, lines(requests("bulky", asked)))

	for seen := int32(-1); seen < pauseAtUnsent>>20 || seen != made.Load(); time.Sleep(200 * time.Millisecond) {
		seen = made.Load()
	}
	if got := made.Load(); got > pauseAtUnsent>>20+2*turns {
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

func TestSlowCallsDoNotHoldUpTheRestForLong(t *testing.T) {
	mux := sampleCalls()
	api.Method[api.Nothing, int]{Name: "slow"}.Handle(mux, func(ctx context.Context, _ api.Nothing) (int, error) {
		<-ctx.Done()
		return 0, nil
	})
	socket, replies := dialRaw(t, mux)
	io.WriteString(socket, lines(requests("slow", turns))+`{"jsonrpc":"2.0","id":"quick","method":"minus"}`+"\n")
	if line, _ := replies.ReadString('\n'); gist(gjson.Parse(line)) != `"quick"=0` {
		t.Errorf("got %s", line)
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
