package codex

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sim/dialect"
)

// serve imitates the app server, as far as forking a thread from before a turn.
func serve(s *dialect.Session, args agent.Args, requests io.Reader, answers io.Writer) bool {
	if !slices.Equal(args.Operands(), []string{"app-server"}) {
		return false
	}
	for lines := bufio.NewScanner(requests); lines.Scan(); {
		if request := gjson.Parse(lines.Text()); request.Get("method").Str == "thread/fork" {
			answer := forkThread(s, request.Get("params.threadId").Str, request.Get("params.beforeTurnId").Str)
			fmt.Fprintln(answers, dialect.JSON(object{"id": request.Get("id").Int()}, answer))
		}
	}
	return true
}

func forkThread(s *dialect.Session, thread, turn string) object {
	base := findTurn(s, thread, turn)
	if base == nil {
		return object{"error": object{"message": "turn not found: " + turn}}
	}
	_ = open(s) // Only a resume can fail.
	s.Header["forked_from_id"] = thread
	s.Header["history_base"] = base
	record(s, "session_meta", s.Header)
	return object{"result": object{"thread": object{"id": s.ID}}}
}

// findTurn returns the history that ends where a turn begins, in a thread or in those that it continues.
func findTurn(s *dialect.Session, thread, turn string) object {
	_, content := s.FindFile("sessions/*/*/*/rollout-*" + thread + ".jsonl")
	offset := 0
	for line := range strings.Lines(content) {
		if gjson.Get(line, "payload.turn_id").Str == turn {
			return object{"thread_id": thread, "end_byte_offset": offset}
		}
		offset += len(line)
	}
	if base := gjson.Get(content, "payload.history_base.thread_id").Str; base != "" {
		return findTurn(s, base, turn)
	}
	return nil
}
