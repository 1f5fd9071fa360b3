package run

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/versioned"
	"github.com/hailmux/hailmux/internal/text/jsonshape"
)

// Erase removes the files that print mode saved of some sessions, and takes
// their text out of the outcomes that --run-id stored. Those ids stay used.
// The sessions are a host's, or this machine's if host is empty.
func Erase(ctx context.Context, dirs home.Dirs, agents agent.Registry, host string, erasures []api.Erasure) (err error) {
	isErased := func(at, session string) bool {
		return at == host && slices.ContainsFunc(erasures, func(e api.Erasure) bool { return e.Session == session })
	}
	folders, _ := os.ReadDir(printFolders(dirs)) // Most homes have neither folder.
	for _, folder := range folders {
		dir := filepath.Join(printFolders(dirs), folder.Name())
		if isErased("", printedSession(agents, filepath.Join(dir, outputFile))) {
			err = errors.Join(err, os.RemoveAll(dir))
		}
	}
	keys, _ := os.ReadDir(filepath.Join(dirs.Data, runsFolder))
	for _, key := range keys {
		if strings.HasSuffix(key.Name(), ".json") {
			err = errors.Join(err, eraseKey(ctx, filepath.Join(dirs.Data, runsFolder, key.Name()), isErased))
		}
	}
	return err
}

// printedSession returns the session that an agent's output names, or "".
func printedSession(agents agent.Registry, path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, maxLine)
	for lines.Scan() {
		if jsonshape.Check(lines.Bytes()) != nil || !json.Valid(lines.Bytes()) {
			continue
		}
		for _, a := range agents {
			if session := a.ReadPrinted(lines.Text()).Session; session != "" {
				return session
			}
		}
	}
	return ""
}

func eraseKey(ctx context.Context, path string, isErased func(host, session string) bool) error {
	isDue := func(k *keyFile[attempt]) bool {
		return k.Value != nil && !k.Erased && isErased(k.Host, string(k.Value.Outcome.SessionID))
	}
	// It is read without its lock first, since a run holds that for as long as it lasts.
	var seen keyFile[attempt]
	if err := (versioned.File{Path: path, Version: keyVersion}).Read(&seen); err != nil || !isDue(&seen) {
		return nil //nolint:nilerr // Whose such a key is cannot be told.
	}
	key, err := lockKeyFile[attempt](ctx, path, filepath.Base(path))
	if err != nil {
		return err
	}
	defer key.close()
	if !isDue(key) {
		return nil
	}
	key.Erased = true
	key.Value.eraseText()
	return key.store(key.Value)
}

func (a *attempt) eraseText() {
	o := &a.Outcome
	o.Response = ""
	o.StructuredOutput = nil
	o.PermissionDenials = o.PermissionDenials[:0]
	if o.Error != nil {
		o.Error.Message = "the first run with this id failed"
	}
	if e := a.Envelope; e != nil {
		e.ResultText = ""
		e.Errors = nil
		e.OutputFile = ""
		e.StderrFile = ""
		e.StructuredOutputFile = ""
	}
}
