// Package recorded has what Gemini CLI 0.72.0, pi 0.73.1, Copilot CLI 1.0.102 and
// opencode 1.19.5 stored of a session with a scripted model. Each answers, runs
// a command, fails, is interrupted, goes back to a prompt, runs a command of the
// user's and compacts. Long members that nothing reads were taken out, and pi's
// fork was cut to two turns.
package recorded

import (
	"embed"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/hailmux/hailmux/internal/sys/database"
)

//go:embed *.txtar
var archives embed.FS

// Unpack puts an agent's files into a user's home. A file that ends in ".sql" becomes a database.
func Unpack(t testing.TB, agent, home string) {
	t.Helper()
	archive, err := archives.ReadFile(agent + ".txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range txtar.Parse(archive).Files {
		path, isSQL := strings.CutSuffix(filepath.Join(home, file.Name), ".sql")
		content := file.Data
		if isSQL {
			content = nil
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		if isSQL {
			Exec(t, path, string(file.Data))
		}
	}
}

// Exec runs statements on a database, as its agent would.
func Exec(t testing.TB, file, statements string, args ...any) {
	t.Helper()
	db, err := database.Open(file, "rw")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.ExecContext(t.Context(), statements, args...); err != nil {
		t.Fatal(err)
	}
}
