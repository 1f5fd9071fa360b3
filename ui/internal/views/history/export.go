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
func (h *history) export(session api.Session) tea.Cmd {
	ctx := h.ctx
	return func() tea.Msg {
		path, err := saveSession(ctx, session)
		if err != nil {
			return views.Failure(err)
		}
		return views.ToastMsg{Text: "Saved " + ctx.Tilde(path)}
	}
}

func saveSession(ctx *views.Context, session api.Session) (path string, err error) {
	file, err := createNew(filepath.Join(ctx.Dir, slug(string(session.Title))))
	if err != nil {
		return "", err
	}
	err = api.HistoryExport.Each(ctx.Life, ctx.Caller, api.ExportParams{SessionRef: session.Ref()}, func(piece string) error {
		_, err := file.WriteString(piece)
		return err
	})
	err = errors.Join(err, file.Close())
	if err != nil {
		_ = os.Remove(file.Name())
		return "", err
	}
	return file.Name(), nil
}

// slug makes a file's name of a title. Its prefix keeps a title from naming a
// file that agents take instructions from.
func slug(title string) string {
	const (
		maxWords = 7
		maxRunes = 56
	)
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := strings.FieldsFunc(strings.ToLower("session "+title), separates)
	words = words[:min(len(words), maxWords)]
	name := []rune(strings.Join(words, "-"))
	return string(name[:min(len(name), maxRunes)])
}

// createNew creates STEM.md, or else the first of STEM-2.md and so on that does not exist.
func createNew(stem string) (*os.File, error) {
	path := stem + ".md"
	for n := 2; ; n++ {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if !errors.Is(err, os.ErrExist) {
			return file, err
		}
		path = fmt.Sprintf("%s-%d.md", stem, n)
	}
}
