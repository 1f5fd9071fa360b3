//go:build real

package release

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"database/sql"
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	_ "modernc.org/sqlite"

	"github.com/hailmux/hailmux/internal/testkit"
)

var recordInto = flag.String("record", "", "write the archives of the binary under test into this folder, such as testdata/v2")

// TestRecord writes a release's folder. HAILMUX_TEST_BINARY names its binary.
func TestRecord(t *testing.T) {
	if *recordInto == "" {
		t.Skip("it runs only with -record")
	}
	if err := os.MkdirAll(*recordInto, 0o755); err != nil {
		t.Fatal(err)
	}
	t.Run("archives", recordArchives)
	t.Run("views", recordViews)
}

func recordArchives(t *testing.T) {
	for archive, end := range map[string]func(home){"stop": home.stop, "crash": home.crash, "handover": home.handOver} {
		t.Run(archive, func(t *testing.T) {
			t.Parallel()
			h := newHome(t, testkit.NewReal(t))
			h.live()
			end(h)
			h.Kill(h.Processes()...)
			h.pack(opening{archive: archive}.archivePath(*recordInto))
		})
	}
}

// recordViews has the release open its own archives, and writes down what it shows.
func recordViews(t *testing.T) {
	for _, o := range openings {
		t.Run(o.name, func(t *testing.T) {
			t.Parallel()
			h := newHome(t, testkit.New(t))
			began := time.Now()
			o.start(h, *recordInto)
			h.status()
			time.Sleep(3 * settleTime)
			view, err := json.MarshalIndent(o.view(h, began), "", "\t")
			h.check(err)
			h.check(os.WriteFile(o.viewPath(*recordInto), append(view, '\n'), 0o644))
		})
	}
}

func (h home) stop() { h.Run("server", "stop", "--force") }

// crash freezes the server just after a shell has exited, and lets a turn end unheard.
func (h home) crash() {
	h.Run("keys", "leaving", "exit", "Enter")
	h.Eventually("the shell has gone", func() bool { return !strings.Contains(h.Run("ls"), "leaving") })
	time.Sleep(time.Second) // The second copy of each file follows the first.
	h.Identify(int(h.status().Get("pid").Int())).Signal(syscall.SIGSTOP)
	h.Write("~/unheard", "")
	h.Eventually("the turn's last hook is spooled", func() bool {
		spooled, _ := filepath.Glob(h.Dirs.State + "/spool/*.json")
		return len(spooled) > 0 && strings.Contains(h.Read(spooled[len(spooled)-1]), "said to nobody")
	})
}

// handOver has the server store all for a successor, which never gets to read it.
func (h home) handOver() {
	successor := h.Write(h.Bin+"/successor", "#!/bin/sh\necho > ~/handed-over\nexec sleep 600\n")
	h.call("server.restart", object{"binary": successor})
	h.Eventually("the successor has started", func() bool { return h.Read("~/handed-over") != "" })
}

// pack writes the home and hailmux's folders into an archive.
func (h home) pack(archive string) {
	h.compactIndex()
	var packed bytes.Buffer
	zipped, err := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	h.check(err)
	entries := tar.NewWriter(zipped)
	for _, dir := range []string{h.Dir, h.Dirs.Config} {
		h.check(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			if filepath.Dir(path) != h.Dirs.State || !belongsToKeeper(entry.Name()) {
				return h.packEntry(entries, path, entry)
			}
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}))
	}
	h.check(entries.Close())
	h.check(zipped.Close())
	h.check(os.WriteFile(archive, packed.Bytes(), 0o644))
}

func (h home) packEntry(entries *tar.Writer, path string, entry fs.DirEntry) error {
	info, err := entry.Info()
	if err != nil {
		return err
	}
	if children, _ := os.ReadDir(path); len(children) > 0 {
		return nil // Its files bring it back, and its name may be a mere part of the root.
	}
	replacer := rootReplacer(h.root(), placeholder)
	name := replacer.Replace(strings.TrimPrefix(path, h.root()+"/"))
	content := replacer.Replace(h.Read(path))
	// The scratch folder's name also gives away a root that a screen has wrapped or cut short.
	scratch := filepath.Base(filepath.Dir(filepath.Dir(h.root())))
	for _, local := range []string{scratch, os.Getenv("HOME") + "/.", testkit.Checkout()} {
		if strings.Contains(name+content, local) {
			h.t.Errorf("%s names %s, a path of this machine", name, local)
		}
	}
	header := &tar.Header{Name: name, Mode: int64(info.Mode().Perm()), ModTime: info.ModTime(), Size: int64(len(content)), Format: tar.FormatPAX}
	if entry.IsDir() {
		header.Typeflag = tar.TypeDir
	}
	if err := entries.WriteHeader(header); err != nil {
		return err
	}
	_, err = entries.Write([]byte(content))
	return err
}

// compactIndex moves SQLite's log into the index and drops its free pages.
// The log has checksums, which the placeholder would spoil.
func (h home) compactIndex() {
	indexes, err := filepath.Glob(h.Dirs.Cache + "/*.db")
	h.check(err)
	for _, index := range indexes {
		db, err := sql.Open("sqlite", index)
		h.check(err)
		_, err = db.Exec("VACUUM")
		h.check(err)
		h.check(db.Close())
	}
}
