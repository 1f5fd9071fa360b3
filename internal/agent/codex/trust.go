package codex

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/truepath"
	"github.com/hailmux/hailmux/internal/text/textfile"
	"github.com/hailmux/hailmux/internal/text/tomledit"
	"github.com/hailmux/hailmux/internal/text/tomlfile"
)

// Codex runs an installed hook only if the user's config has a mark for it:
//
//	[hooks.state."FILE:EVENT:GROUP:INDEX"]
//	trusted_hash = "sha256:..."
//
// The config is edited as text, so that uninstalling restores every byte.

const markHeader = "[hooks.state."

// marks holds the hashes of hooks by their ids.
type marks map[string]string

func (m marks) includes(others marks) bool {
	for id, hash := range others {
		if m[id] != hash {
			return false
		}
	}
	return true
}

// retrust marks hailmux's handlers as reviewed, after the file of hooks has
// changed. The user's own handlers are the same before and after.
func retrust(content []byte, env []string, before, after []agent.Handler) ([]byte, error) {
	present, err := readMarks(content)
	if err != nil {
		return nil, err
	}
	file := hookFilePath(env)
	wanted := ourMarks(file, after)
	if slices.Equal(before, after) && present.includes(wanted) {
		return content, nil
	}
	// A mark has a line end before it, unless hailmux began the file with it.
	createdByUs := content == nil || bytes.HasPrefix(content, []byte(markHeader))

	// Our old marks are known by their hashes, since the user may have moved our handlers.
	oldHashes := slices.Collect(maps.Values(ourMarks(file, before)))
	for _, id := range slices.Backward(sortedKeys(present)) {
		if slices.Contains(oldHashes, present[id]) {
			content = dropMark(content, id)
		}
	}
	// An id names a place, so the user's marks follow their handlers when those move.
	newIDs := theirIDs(file, after)
	for i, oldID := range theirIDs(file, before) {
		content = moveMark(content, oldID, newIDs[i])
	}
	for id := range wanted {
		content = dropMark(content, id)
	}
	if createdByUs && len(bytes.TrimSpace(content)) == 0 {
		content = nil
	}
	for _, id := range sortedKeys(wanted) {
		content = addMark(content, id, wanted[id])
	}

	written, err := readMarks(content)
	if err != nil || !written.includes(wanted) {
		return nil, errors.New("its hooks are written inline; rewrite them as [hooks.state.\"KEY\"] tables")
	}
	return content, nil
}

// hookFilePath returns the file of hooks as Codex names it in an id. It resolves
// links in CODEX_HOME, and none in its default home.
func hookFilePath(env []string) string {
	codex := New()
	home := codex.Home(env)
	if agent.EnvValue(env, codex.HomeVar) != "" {
		home = truepath.Of(home)
	}
	return filepath.Join(home, hookFile)
}

func ourMarks(file string, handlers []agent.Handler) marks {
	ours := marks{}
	for _, h := range handlers {
		if h.Ours {
			ours[hookID(file, h)] = trustedHash(h.Event, h.Command)
		}
	}
	return ours
}

func theirIDs(file string, handlers []agent.Handler) []string {
	var ids []string
	for _, h := range handlers {
		if !h.Ours {
			ids = append(ids, hookID(file, h))
		}
	}
	return ids
}

func readMarks(content []byte) (marks, error) {
	var document struct {
		Hooks struct {
			State map[string]struct {
				Hash string `toml:"trusted_hash"`
			}
		}
	}
	text := textfile.TrimBOM(content)
	if err := agent.CheckTOML(text); err != nil {
		return nil, err
	}
	if err := toml.Unmarshal(text, &document); err != nil {
		line, cause := tomlfile.Explain(text, err)
		return nil, fmt.Errorf("it is not valid TOML (line %d: %w); mend it first", line, cause)
	}
	found := marks{}
	for id, state := range document.Hooks.State {
		found[id] = state.Hash
	}
	return found, nil
}

func addMark(content []byte, id, hash string) []byte {
	mark := fmt.Sprintf("%s%s]\ntrusted_hash = %q\n", markHeader, inlineTOML(id), hash)
	return tomledit.AppendTable(content, mark)
}

// moveMark gives a mark another id, in place of any mark that has it.
func moveMark(content []byte, from, to string) []byte {
	if from == to {
		return content
	}
	content = dropMark(content, to)
	return bytes.Replace(content, []byte(inlineTOML(from)), []byte(inlineTOML(to)), 1)
}

// dropMark removes a mark, and the line end that addMark puts before it.
func dropMark(content []byte, id string) []byte {
	table := []string{"hooks", "state", id}
	return tomledit.Remove(content, func(key []string) bool {
		return len(key) >= len(table) && slices.Equal(key[:len(table)], table)
	})
}
