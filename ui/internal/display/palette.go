package display

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/engine"
)

// colorQueries asks for the terminal's colours. Nothing waits for the answers.
func colorQueries(env []string) string {
	if slices.Contains(env, "TERM=linux") {
		return "" // The console would print them.
	}
	var queries strings.Builder
	for index := range len(engine.Colors{}.Palette) {
		fmt.Fprintf(&queries, "\x1b]4;%d;?\x1b\\", index)
	}
	queries.WriteString("\x1b]12;?\x1b\\") // the cursor
	queries.WriteString("\x1b]10;?\x1b\\") // the foreground
	// The background is asked for last, so its answer completes the set.
	queries.WriteString("\x1b]11;?\x1b\\")
	return queries.String()
}

// takeColorReport takes the terminal's answers and reports about its colours.
func (r *router) takeColorReport(event uv.Event) {
	switch event := event.(type) {
	case uv.DarkColorSchemeEvent, uv.LightColorSchemeEvent:
		r.Emit(colorQueries(r.env))
	case uv.UnknownOscEvent:
		r.takePaletteEntry(string(event))
	case uv.CursorColorEvent:
		r.colors.Cursor = event.Color
	case uv.ForegroundColorEvent:
		r.colors.Foreground = event.Color
	case uv.BackgroundColorEvent:
		r.colors.Background = event.Color
		if event.Color != nil {
			r.host.SetColors(r.colors)
			r.Send(tea.BackgroundColorMsg(event))
		}
	}
}

// takePaletteEntry reads an answer of the form OSC 4 ; index ; colour.
func (r *router) takePaletteEntry(sequence string) {
	entry, isPalette := strings.CutPrefix(sequence, "\x1b]4;")
	if !isPalette {
		return
	}
	number, spec, _ := strings.Cut(strings.TrimRight(entry, "\a\x1b\\"), ";")
	index, err := strconv.Atoi(number)
	if err == nil && index >= 0 && index < len(r.colors.Palette) {
		r.colors.Palette[index] = ansi.XParseColor(spec)
	}
}
