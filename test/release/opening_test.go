//go:build real || faults

package release

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/sys/versioned"
)

// An opening is one way in which a server comes to find what another has stored.
type opening struct {
	name    string
	archive string // how the release's server ended
	// warm is set if the panes' processes have lived on.
	warm bool
}

var openings = []opening{
	{name: "after-stop", archive: "stop"},
	{name: "after-reboot", archive: "crash"},
	{name: "after-crash", archive: "crash", warm: true},
	{name: "after-upgrade", archive: "handover", warm: true},
}

func (o opening) archivePath(release string) string {
	return filepath.Join(release, o.archive+".tar.gz")
}

// viewPath names the file that holds what the release itself showed after this opening.
func (o opening) viewPath(release string) string { return filepath.Join(release, o.name+".json") }

// start puts a release's archive into the home, and starts the server on it.
func (o opening) start(h home, release string) {
	h.t.Helper()
	if o.warm {
		h.startWarm(o.archivePath(release))
		return
	}
	h.extract(o.archivePath(release))
	h.Run("server", "start")
}

// maxPanes is more than the highest pane id in any archive.
const maxPanes = 30

// How version 1 names a process in a pane's file, and in the header of its screen.
var (
	storedProcess = regexp.MustCompile(`"pid":\d+,"start":\d+`)
	screenProcess = regexp.MustCompile(`"process":\d+`)
)

// startWarm makes a server take up the archive's panes as if their processes
// still ran. The keeper is given a silent process for each, whose identity
// replaces the stored one. The screens stay as they were stored.
func (h home) startWarm(archive string) {
	h.t.Helper()
	h.Run("server", "start")
	standIns := map[string]int{}
	for range maxPanes {
		opened := h.call("pane.open", object{"command": []string{"sleep", "600"}, "cwd": "/", "env": h.Env})
		standIns[opened.Get("pane.id").Str] = int(opened.Get("pane.pid").Int())
	}
	server := h.Identify(int(h.status().Get("pid").Int()))
	server.Signal(syscall.SIGSTOP)
	defer h.Kill(server) // The keeper then starts the next one.
	// The signal returns before the server has stopped, and a write under way still lands.
	time.Sleep(settleTime)

	for _, dir := range []string{h.Dirs.State, h.Dirs.Data, h.Dirs.Cache} {
		h.clear(dir)
	}
	h.extract(archive)
	for pane, pid := range standIns {
		record := h.Dirs.State + "/panes/" + pane
		h.applyEdits(record+".json", record+".good")
		state := gjson.Get(h.Read(record+".json"), "data.state").Str
		if state == "" || state == "exited" || state == "suspended" {
			h.Kill(h.Identify(pid)) // This pane had no process, or there is no such pane.
			continue
		}
		identity := fmt.Sprintf(`"pid":%d,"start":%d`, pid, h.Identify(pid).Start)
		h.replaceIn(record+".json", storedProcess, identity)
		h.replaceIn(record+".good", storedProcess, identity)
		h.replaceIn(h.Dirs.State+"/screens/"+pane, screenProcess, fmt.Sprintf(`"process":%d`, pid))
	}

	// An agent whose turn ended unheard would repaint its screen, but a stand-in
	// cannot, so the stored one would show that turn for ever.
	spooled, _ := filepath.Glob(h.Dirs.State + "/spool/*.json")
	for _, hook := range spooled {
		os.Remove(h.Dirs.State + "/screens/" + gjson.Get(h.Read(hook), "hook.pane").Str)
	}
}

// clear empties one of hailmux's folders of all but what a running keeper needs.
func (h home) clear(dir string) {
	h.t.Helper()
	entries, _ := os.ReadDir(dir) // It may not have been made yet.
	for _, entry := range entries {
		if !belongsToKeeper(entry.Name()) {
			h.check(os.RemoveAll(filepath.Join(dir, entry.Name())))
		}
	}
}

func belongsToKeeper(name string) bool {
	return name == "bin" || name == "lock" || name == "server.log" || strings.HasPrefix(name, "socket")
}

func (h home) replaceIn(path string, pattern *regexp.Regexp, replacement string) {
	h.t.Helper()
	if content := h.Read(path); pattern.MatchString(content) {
		h.Write(path, pattern.ReplaceAllString(content, replacement))
	}
}

// gapMark follows what a release that kept no log of output had stored when it crashed.
const gapMark = "[hailmux: output may be missing here]"

var timestamp = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)`)

// view returns what the server shows of the archive, without what differs from
// one opening to the next: the root, pids, and times since began.
func (o opening) view(h home, began time.Time) object {
	h.t.Helper()
	panes := h.viewPanes()
	for name, pane := range panes {
		description := pane.(object)["pane"].(object)
		description["pid"] = description["pid"] != nil
		if description["state"] == "exited" || o.warm && description["pid"] == true {
			text := h.call("pane.read", object{"pane": name, "scrollback": true, "ansi": name == "ended"}).Str
			if o.archive == "crash" {
				text = strings.TrimSuffix(text, gapMark+"\n")
			}
			pane.(object)["screen"] = strings.TrimSpace(text)
		}
	}
	var stored []string
	for _, event := range h.events() {
		if !isSince(began, event.Get("time").Str) {
			stored = append(stored, summary(event))
		}
	}
	text := asJSON(object{"panes": panes, "events": stored, "warnings": h.status().Get("warnings").Value()})
	text = timestamp.ReplaceAllStringFunc(text, func(stamp string) string {
		if isSince(began, stamp) {
			return "since the opening"
		}
		return stamp
	})
	var view object
	h.check(json.Unmarshal([]byte(rootReplacer(h.root(), placeholder).Replace(text)), &view))
	return view
}

func isSince(began time.Time, stamp string) bool {
	at, err := time.Parse(time.RFC3339Nano, stamp)
	return err == nil && at.After(began) && at.Before(time.Now())
}

// summary puts an event's fields on one line.
func summary(event gjson.Result) string {
	var words []string
	for _, field := range []string{"seq", "time", "pane", "type", "state", "turn", "outcome", "question.id", "question.text"} {
		if value := event.Get(field).String(); value != "" {
			words = append(words, value)
		}
	}
	return strings.Join(words, " ")
}

// eachRelease runs a test in parallel for the folder of each release.
func eachRelease(t *testing.T, test func(t *testing.T, release string)) {
	t.Parallel()
	releases, err := filepath.Glob("testdata/v*")
	if err != nil || len(releases) == 0 {
		t.Fatalf("testdata has no release: %v", err)
	}
	for _, release := range releases {
		t.Run(filepath.Base(release), func(t *testing.T) {
			t.Parallel()
			test(t, release)
		})
	}
}

// applyEdits makes stored files plain JSON, since appended edits count the bytes of what is before them.
func (h home) applyEdits(paths ...string) {
	h.t.Helper()
	for _, path := range paths {
		if err := new(versioned.Editor).Compact(versioned.File{Path: path, Version: math.MaxInt}); err != nil {
			h.t.Fatal(err)
		}
	}
}
