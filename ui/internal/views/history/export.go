package history

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
)

// export saves a session as Markdown, in a new file in the client's folder.
func export(ctx *views.Context, session api.Session) tea.Cmd {
	return func() tea.Msg {
		file, err := createNew(filepath.Join(ctx.Dir, slug(string(session.Title))))
		if err != nil {
			return views.Failure(err)
		}
		err = api.HistoryExport.Each(ctx.Life, ctx.Caller, api.ExportParams{SessionRef: session.Ref()}, func(piece string) error {
			_, err := file.WriteString(piece)
			return err
		})
		if err = errors.Join(err, file.Close()); err != nil {
			_ = os.Remove(file.Name())
			return views.Failure(err)
		}
		return views.ToastMsg{Text: "Saved " + ctx.Tilde(file.Name())}
	}
}

// slug makes a file's name of a title. Its prefix keeps a title from naming a
// file that agents take instructions from.
func slug(title string) string {
	words := strings.FieldsFunc(strings.ToLower("session "+title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	name := []rune(strings.Join(words[:min(len(words), 7)], "-"))
	return string(name[:min(len(name), 56)])
}

func createNew(stem string) (*os.File, error) {
	for n, path := 2, stem+".md"; ; n, path = n+1, fmt.Sprintf("%s-%d.md", stem, n) {
		if file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); !errors.Is(err, os.ErrExist) {
			return file, err
		}
	}
}
