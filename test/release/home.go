// Package release tests that what a release stored, or still runs, carries over
// to the binary under test. It sees hailmux only as a script does, through its
// commands, its socket and their JSON, so it holds however the code is arranged.
//
//	home.go          commands and calls in a throwaway home
//	view.go          all that a server shows of its panes, and how two views differ
//
// What a release stored is in testdata:
//
//	life_test.go     what the release is made to do
//	record_test.go   how its folders are then packed into archives
//	archive_test.go  how an archive is unpacked somewhere else
//	opening_test.go  the ways in which a server finds it
//	stored_test.go   the tests
//	fields_test.go   the check that no stored field is renamed within a version
//
// A release that still runs is tested under the build tag real:
//
//	build.go         its binary, built from git
//	upgrade.go       the upgrade, which test/real repeats with real agents
//	upgrade_test.go  the tests, and upgrades that fail
package release

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/testkit"
)

// object is a JSON object.
type object = map[string]any

// home is a throwaway home whose helpers return JSON, not the structs of the code under test.
type home struct {
	*testkit.Home
	t *testing.T
}

func (h home) check(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

// equal fails the test, but lets it go on, unless got prints as want does.
func (h home) equal(what string, got, want any) {
	h.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		h.t.Errorf("%s is %q, want %q", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

// install makes binary the hailmux on the home's PATH.
func (h home) install(binary string) {
	h.t.Helper()
	link := filepath.Join(h.Bin, "hailmux")
	h.check(os.Remove(link))
	h.check(os.Symlink(binary, link))
}

// simulateWith makes the agents on the home's PATH the ones that binary simulates.
func (h home) simulateWith(binary string) {
	h.t.Helper()
	for command, agent := range map[string]string{"claude": "claude", "codex": "codex", "codebuddy": "codebuddy", "cbc": "codebuddy"} {
		path := filepath.Join(h.Bin, command)
		h.check(os.RemoveAll(path)) // It may be a link to a real agent, which must not be written through.
		h.Write(path, fmt.Sprintf("#!/bin/sh\nexec '%s' simulate %s \"$@\"\n", binary, agent))
	}
}

// tryCall makes one call on the server's socket.
func (h home) tryCall(method string, params object) (gjson.Result, error) {
	conn, err := net.Dial("unix", h.Dirs.Socket())
	if err != nil {
		return gjson.Result{}, err
	}
	defer conn.Close()
	if err := conn.SetDeadline(time.Now().Add(testkit.Patience)); err != nil {
		return gjson.Result{}, err
	}
	request := object{"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
	if err := json.NewEncoder(conn).Encode(request); err != nil {
		return gjson.Result{}, err
	}
	return readResponse(conn)
}

func readResponse(conn io.Reader) (gjson.Result, error) {
	decoder := json.NewDecoder(conn)
	for {
		var raw json.RawMessage
		if err := decoder.Decode(&raw); err != nil {
			return gjson.Result{}, err
		}
		message := gjson.ParseBytes(raw)
		if failure := message.Get("error"); failure.Exists() {
			return gjson.Result{}, errors.New(failure.Raw)
		}
		if message.Get("id").Exists() {
			return message.Get("result"), nil
		}
	}
}

// call makes a call that must succeed.
func (h home) call(method string, params object) gjson.Result {
	h.t.Helper()
	result, err := h.tryCall(method, params)
	if err != nil {
		h.t.Fatalf("%s %v: %v", method, params, err)
	}
	return result
}

// json runs a command that must succeed, and parses its output.
func (h home) json(args ...string) gjson.Result {
	h.t.Helper()
	return gjson.Parse(h.Run(args...))
}

// pane describes a pane that must exist.
func (h home) pane(name string) gjson.Result {
	h.t.Helper()
	return h.call("pane.get", object{"pane": name})
}

// await waits until a field of the pane has a value, and describes the pane.
func (h home) await(name, field, value string) (pane gjson.Result) {
	h.t.Helper()
	h.Eventually(fmt.Sprintf("the %s of pane %s is %q", field, name, value), func() bool {
		pane, _ = h.tryCall("pane.get", object{"pane": name})
		return pane.Get(field).String() == value
	})
	return pane
}

// open starts a pane with the arguments of `new`, and waits until it is idle.
func (h home) open(name string, args ...string) {
	h.t.Helper()
	h.Run(append([]string{"new", "--name", name}, args...)...)
	h.await(name, "state", "idle")
}

// typeAgent types an agent's command into a shell pane, and waits until the agent is idle.
func (h home) typeAgent(name, agent, args string) {
	h.t.Helper()
	h.Run("keys", name, agent+" "+args, "Enter")
	h.await(name, "agent", agent)
	h.await(name, "state", "idle")
}

// ask sends a prompt, and waits for the question that it leads to.
func (h home) ask(name, prompt string) {
	h.t.Helper()
	h.Run("send", name, prompt)
	h.await(name, "state", "question")
}

// sendOnce sends a prompt under a key, and returns the id of its turn.
func (h home) sendOnce(name, key, prompt string) string {
	h.t.Helper()
	return h.call("turn.send", object{"pane": name, "key": key, "text": prompt}).Get("turn").Str
}

// answerOf waits for a turn to end, and returns its answer.
func (h home) answerOf(name, turn string) string {
	h.t.Helper()
	return h.Run("result", name, "--turn", turn, "--wait", "--on-question", "wait")
}

// status is what `server status` says, once a server answers.
func (h home) status() gjson.Result {
	h.t.Helper()
	return h.json("server", "status", "--json")
}
