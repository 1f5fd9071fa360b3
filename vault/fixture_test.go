package vault

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/hailmux/hailmux/internal/agent/builtin"
	"github.com/hailmux/hailmux/internal/api"
)

const day = 24 * time.Hour

type object = map[string]any

// store is a made-up home, and a vault over it with tiny chunks.
type store struct {
	*Vault
	t     *testing.T
	home  string
	clock time.Time
}

func newStore(t *testing.T) *store {
	t.Parallel()
	s := &store{t: t, home: t.TempDir(), clock: time.Date(2026, 1, 5, 10, 0, 0, 0, time.UTC)}
	s.Vault = s.open("cache")
	return s
}

func (s *store) open(cache string) *Vault {
	roots := DefaultRoots(builtin.Agents(), func(name string) string { return map[string]string{"HOME": s.home}[name] })
	v := Open(Options{Agents: builtin.Agents(), Cache: s.path(cache), Data: s.path("data"), Roots: roots, KeepLimit: 1 << 20})
	v.chunkSize, v.stepSize = 700, 2000
	s.t.Cleanup(func() { v.Close() })
	return v
}

func (s *store) path(name string) string { return filepath.Join(s.home, name) }

func (s *store) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *store) sync() {
	s.t.Helper()
	p, err := s.Sync(s.t.Context(), SyncOptions{})
	if s.must(err); p.Done != p.Total {
		s.t.Fatalf("sync ended at %+v", p)
	}
}

func (s *store) keep() {
	s.t.Helper()
	s.sync()
	_, err := s.Keep(s.t.Context())
	s.must(err)
}

func (s *store) page(q api.Query) api.Page {
	s.t.Helper()
	s.sync()
	page, err := s.Search(s.t.Context(), q)
	s.must(err)
	return page
}

func ids(page api.Page) string {
	var list []string
	for _, session := range page.Sessions {
		list = append(list, session.ID)
	}
	return strings.Join(list, " ")
}

// finds checks the ids that a query gives, in order.
func (s *store) finds(text, want string) api.Page {
	s.t.Helper()
	page := s.page(api.Query{Text: text})
	if ids(page) != want {
		s.t.Fatalf("%q finds %q, want %q", text, ids(page), want)
	}
	return page
}

func (s *store) read(id string, w api.Window) api.Excerpt {
	s.t.Helper()
	s.sync()
	e, err := s.Read(s.t.Context(), Ref{ID: id}, w)
	s.must(err)
	return e
}

// texts joins messages, with ~ before a rewound one and ^ before a subagent's.
func texts(messages []api.Message) string {
	var list []string
	for _, m := range messages {
		list = append(list, map[bool]string{true: "~"}[m.Rewound]+map[bool]string{true: "^"}[m.Subagent]+m.Text)
	}
	return strings.Join(list, " ")
}

func (s *store) reads(id string, all bool, want string) {
	s.t.Helper()
	forward, backward := s.read(id, api.Window{At: api.PositionStart, After: 999, All: all}), s.read(id, api.Window{Before: 999, All: all})
	if texts(forward.Messages) != want || texts(backward.Messages) != want {
		s.t.Fatalf("%s reads %q, and from its end %q, want %q", id, texts(forward.Messages), texts(backward.Messages), want)
	}
}

// transcript writes records as one of the agents does.
type transcript struct {
	*store
	agent, id, file, cwd string
	last                 string // the id of the last record
	responses            int
}

func (s *store) claude(id string) *transcript {
	return &transcript{store: s, agent: "claude", id: id, cwd: "/work/api", file: s.path(".claude/projects/p/" + id + ".jsonl")}
}

func (s *store) codebuddy(project, id string) *transcript {
	return &transcript{store: s, agent: "codebuddy", id: id, cwd: "/work/" + project, file: s.path(".codebuddy/projects/" + project + "/" + id + ".jsonl")}
}

// codex begins the rollout named ID or ID_PART, with more members for its header.
func (s *store) codex(name string, header object) *transcript {
	id, _, _ := strings.Cut(name, "_")
	w := &transcript{store: s, agent: "codex", id: id, file: s.path(".codex/sessions/2026/01/05/rollout-2026-01-05T10-00-00-" + name + ".jsonl")}
	payload := object{"id": id, "cwd": "/work/web", "git": object{"branch": "feat/nav"}}
	for key, value := range header {
		payload[key] = value
	}
	return w.add(object{"type": "session_meta", "payload": payload})
}

func (w *transcript) raw(text string) *transcript {
	w.t.Helper()
	w.must(os.MkdirAll(filepath.Dir(w.file), 0o700))
	f, err := os.OpenFile(w.file, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	w.must(err)
	_, err = f.WriteString(text)
	w.must(cmp.Or(err, f.Close()))
	return w
}

func (w *transcript) add(record object) *transcript {
	w.clock = w.clock.Add(time.Second)
	record["timestamp"] = w.clock
	line, _ := json.Marshal(record)
	return w.raw(string(line) + "\n")
}

func (w *transcript) chain(record object) *transcript {
	parent := w.last
	w.last, record["cwd"] = fmt.Sprint("r", w.clock.Unix()), w.cwd
	if w.agent == "claude" {
		record["uuid"], record["parentUuid"], record["sessionId"], record["gitBranch"] = w.last, parent, w.id, "main"
	} else {
		record["id"], record["parentId"] = w.last, parent
	}
	return w.add(record)
}

func (w *transcript) prompt(text string) *transcript {
	switch w.agent {
	case "claude":
		return w.chain(object{"type": "user", "message": object{"content": text}})
	case "codex":
		return w.add(object{"type": "event_msg", "payload": object{"type": "user_message", "message": text}})
	}
	return w.chain(object{"type": "message", "role": "user", "content": text})
}

// answer uses 10 output tokens.
func (w *transcript) answer(text string) *transcript {
	usage, content := object{"output_tokens": 10}, []object{{"type": "text", "text": text}}
	switch w.responses++; w.agent {
	case "claude":
		return w.chain(object{"type": "assistant", "message": object{"id": fmt.Sprint("m", w.responses), "model": "opus", "content": content, "usage": usage}})
	case "codex":
		w.add(object{"type": "response_item", "payload": object{"type": "message", "role": "assistant", "content": content}})
		info := object{"last_token_usage": usage, "total_token_usage": object{"output_tokens": 10 * w.responses}}
		return w.add(object{"type": "event_msg", "payload": object{"type": "token_count", "info": info}})
	}
	return w.chain(object{"type": "message", "role": "assistant", "content": content, "message": object{"usage": usage}})
}

func (w *transcript) output(text string) *transcript {
	switch w.agent {
	case "claude":
		return w.chain(object{"type": "user", "message": object{"content": []object{{"type": "tool_result", "content": text}}}})
	case "codex":
		return w.add(object{"type": "response_item", "payload": object{"type": "function_call_output", "output": text}})
	}
	return w.chain(object{"type": "function_call_result", "output": text})
}

func (w *transcript) content() string {
	data, err := os.ReadFile(w.file)
	w.must(err)
	return string(data)
}

func (w *transcript) age(by time.Duration) *transcript {
	w.must(os.Chtimes(w.file, time.Time{}, time.Now().Add(-by)))
	return w
}

func (w *transcript) remove() { w.must(os.Remove(w.file)) }

func (w *transcript) move(folder string) *transcript {
	to := filepath.Join(w.path(folder), filepath.Base(w.file))
	w.must(cmp.Or(os.MkdirAll(filepath.Dir(to), 0o700), os.Rename(w.file, to)))
	w.file = to
	return w
}

func (w *transcript) compress() {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest))
	w.must(os.WriteFile(w.file+".zst", encoder.EncodeAll([]byte(w.content()), nil), 0o600))
	w.remove()
}
