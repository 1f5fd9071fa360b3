package rpc

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/jsonshape"
)

type operands struct {
	From int `json:"from"`
	Take int `json:"take"`
}

// sampleCalls has a call of each kind.
func sampleCalls() *api.Mux {
	mux := &api.Mux{}
	api.Method[operands, int]{Name: "minus"}.Handle(mux, func(_ context.Context, p operands) (int, error) { return p.From - p.Take, nil })
	api.Method[api.Nothing, int]{Name: "bug"}.Handle(mux, func(context.Context, api.Nothing) (int, error) { panic("boom") })
	api.Method[api.Nothing, []string]{Name: "env"}.Handle(mux, func(ctx context.Context, _ api.Nothing) ([]string, error) { return PeerOf(ctx).Env, nil })
	api.Method[api.Nothing, int]{Name: "wait", Retry: api.Waiting}.Handle(mux, func(ctx context.Context, _ api.Nothing) (int, error) {
		<-ctx.Done()
		return 0, ctx.Err()
	})
	api.Feed[api.Nothing, int]{Name: "feed"}.Handle(mux, func(_ context.Context, _ api.Nothing, send func(int) error) error { return send(7) })
	return mux
}

// dialRaw returns a connection whose greeting has been read.
func dialRaw(t *testing.T, mux *api.Mux) (*net.UnixConn, *bufio.Reader) {
	near, far := socketPair(t)
	go (&Server{Calls: mux, Version: "v0.1"}).Serve(t.Context(), far)
	replies := bufio.NewReader(near)
	if _, err := replies.ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return near, replies
}

// exchange sends some lines, closes the writing half, and returns all replies.
func exchange(t *testing.T, lines string) string {
	socket, replies := dialRaw(t, sampleCalls())
	go func() {
		io.WriteString(socket, lines+"\n")
		_ = socket.CloseWrite()
	}()
	all, err := io.ReadAll(replies)
	if err != nil {
		t.Fatal(err)
	}
	return string(all)
}

// gist writes a response as ID=RESULT or ID!CODE.
func gist(reply gjson.Result) string {
	switch {
	case reply.IsArray():
		var each []string
		for _, one := range reply.Array() {
			each = append(each, gist(one))
		}
		return fmt.Sprint(each)
	case reply.Get("method").Exists():
		return reply.Get("params").Raw
	case reply.Get("error").Exists():
		return reply.Get("id").Raw + "!" + reply.Get("error.code").Raw
	}
	return reply.Get("id").Raw + "=" + reply.Get("result").Raw
}

// specCases write < for the start of a message.
func specCases() map[string]string {
	deep := strings.Repeat("[", jsonshape.MaxDepth) + strings.Repeat("]", jsonshape.MaxDepth)
	cases := map[string]string{}
	for request, want := range map[string]string{
		`<"id":1,"method":"minus","params":{"take":2,"from":5}}`:       `1=3`,
		`<"id":"a","method":"minus","params":[5,2]}`:                   `"a"=3`,
		`<"id":null,"method":"minus","params":[null,2]}`:               `null=-2`,
		`<"id":-1.5e3,"method":"minus","params":[]}`:                   `-1.5e3=0`,
		`<"id":12345678901234567890123,"method":"minus"}`:              `12345678901234567890123=0`,
		`<"id":"","method":"minus","params":null}` + "\r":              `""=0`,
		`<"id":1,"method":"minus","params":[1,2,3]}`:                   `1!-32602`,
		`<"id":1,"method":"minus","params":["five"]}`:                  `1!-32602`,
		`<"id":1,"method":"nothing"}`:                                  `1!-32601`,
		`<"id":1,"method":""}`:                                         `1!-32601`,
		`<"id":1,"method":"bug"}`:                                      `1!-32603`,
		`<"method":"minus"}`:                                           ``,
		`<"method":"nothing"}`:                                         ``,
		`<"method":"minus","params":["five"]}`:                         ``,
		`<"ID":1,"method":"minus"}`:                                    ``,
		`<"id":1,"method":"minus"`:                                     `null!-32700`,
		`[<"id":1,"method":"minus"},`:                                  `null!-32700`,
		`<"id":true,"method":"minus"}`:                                 `null!-32600`,
		`<"id":[1],"method":"minus"}`:                                  `null!-32600`,
		`<"id":"` + strings.Repeat("x", maxID) + `","method":"minus"}`: `null!-32600`,
		`<"id":1,"method":"minus","params":5}`:                         `1!-32600`,
		`<"id":1,"method":"minus","params":["` + "\xf6" + `"]}`:        `1!-32600`,
		`<"method":1}`:              `null!-32600`,
		`<"id":1}`:                  `1!-32600`,
		`{"id":1,"method":"minus"}`: `1!-32600`,
		`{"jsonrpc":2.0,"id":1,"method":"minus"}`:         `1!-32600`,
		`<"method":"minus","params":` + deep + `,"id":1}`: `1!-32600`,
		`null`:   `null!-32600`,
		`"hi"`:   `null!-32600`,
		`[]`:     `null!-32600`,
		`[[],1]`: `[null!-32600 null!-32600]`,
		"[" + strings.Repeat("1,", maxBatch) + "1]":                                     `null!-32600`,
		`[<"method":"minus"},<"method":"nothing"}]`:                                     ``,
		`[<"id":1,"method":"minus"},<"method":"minus"},{},<"id":1,"method":"nothing"}]`: `[1=0 null!-32600 1!-32601]`,
		`[<"id":1,"method":"feed"}]`:                                                    `{"id":1,"value":7} [1={}]`,
		`<"id":1,"method":"hello"}`:                                                     fmt.Sprintf(`1={"protocol":%d,"version":"v0.1"}`, Protocol),
		`<"id":1,"method":"hello","params":{"env":1}}`:                                  `1!-32602`,
		`[<"method":"hello","params":[["A=b"]]},<"id":1,"method":"env"}]`:               `[1=["A=b"]]`,
		`<"id":1,"method":"cancel"}`:                                                    `1!-32602`,
		`<"id":1,"method":"cancel","params":{"id":9}}`:                                  `1={}`,
	} {
		cases[strings.ReplaceAll(request, "<", `{"jsonrpc":"2.0",`)] = want
	}
	return cases
}

func TestEachMessageGetsTheReplyThatTheSpecificationAsks(t *testing.T) {
	for request, want := range specCases() {
		var got []string
		for line := range strings.Lines(exchange(t, request)) {
			got = append(got, gist(gjson.Parse(line)))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%.100s\n got %s\nwant %s", request, got, want)
		}
	}
}

func TestCancelEndsEveryCallWithThatIDHoweverItIsWritten(t *testing.T) {
	socket, replies := dialRaw(t, sampleCalls())
	io.WriteString(socket, `{"jsonrpc":"2.0","id":1,"method":"wait"}
[{"jsonrpc":"2.0","id":"1","method":"wait"},{"jsonrpc":"2.0","id":"1","method":"wait"}]
{"jsonrpc":"2.0","method":"cancel","params":["\u0031"]}
`)
	line, _ := replies.ReadString('\n')
	if got := gist(gjson.Parse(line)); got != `["1"!-32000 "1"!-32000]` {
		t.Errorf("got %s", line)
	}
}

// FuzzCalls wraps each line in some arrays too, since a fuzzer does not find deep nesting by itself.
func FuzzCalls(f *testing.F) {
	for request := range specCases() {
		f.Add(request, uint32(0))
	}
	f.Add(`{"jsonrpc":"2.0","id":1,"method":"minus","params":{"from":NEST`, uint32(9_000_000))
	f.Add(`{"jsonrpc":"2.0","id":NEST`, uint32(5000))
	f.Fuzz(func(t *testing.T, lines string, depth uint32) {
		lines = strings.Replace(lines, "NEST", strings.Repeat("[", int(depth%10_000_000)), 1)
		const last = `{"jsonrpc":"2.0","id":"last","method":"minus","params":[3,1]}`
		replies := exchange(t, lines+"\n"+last)
		if !strings.Contains(replies, `"id":"last","result":2`) {
			t.Errorf("the next request was not answered: %.300s", replies)
		}
		for line := range strings.Lines(replies) {
			if !json.Valid([]byte(line)) {
				t.Fatalf("not JSON: %.300s", line)
			}
			for _, reply := range gjson.Parse(line).Array() {
				isResponse := reply.Get("id").Exists() && reply.Get("result").Exists() != reply.Get("error.code").Exists()
				if reply.Get("jsonrpc").Str != "2.0" || !isResponse && reply.Get("method").Str != methodItem {
					t.Errorf("not JSON-RPC: %.300s", reply.Raw)
				}
			}
		}
	})
}
