package app

import (
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/themes"
	"github.com/hailmux/hailmux/ui/internal/views/commands"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// applyConfig takes the current config, and says once what is wrong with its file.
func (m *Model) applyConfig() {
	old := m.ctx.Config
	current := m.options.Config.Get()
	m.ctx.Config = current
	m.ctx.Keymap = current.Keymap()
	m.terminal.ASCII = current.ASCII
	if old == nil || old.Sidebar != current.Sidebar {
		m.fold = foldAsConfigured
	}
	m.applyTheme(current.Theme)

	if err := m.options.Config.Err(); err != nil {
		m.ctx.Fail(err)
	} else if old != nil {
		m.announceReload(old, current)
	}
}

func (m *Model) announceReload(old, current *config.Config) {
	if warnings := current.Warnings(); len(warnings) > 0 {
		m.start(m.status.showLong("Config reloaded. " + strings.Join(warnings, ". ") + "."))
		return
	}
	if mistake := newMistake(old, current); mistake != nil {
		m.ctx.Fail(mistake)
		return
	}
	m.ctx.Toast("Config reloaded")
}

// newMistake returns the mistake in an agent's file that has just been saved, or nil.
func newMistake(old, current *config.Config) error {
	for _, a := range current.Agents {
		if !slices.Contains(old.Agents, a) && a.Whole().Mistake != nil {
			return a.Whole().Mistake
		}
	}
	return nil
}

// applyTheme switches to a theme. If the theme on show is being edited and has
// a mistake, it keeps its last good colours.
func (m *Model) applyTheme(name string) {
	theme, err := config.LoadTheme(name, m.themeDir(), m.terminal)
	if err == nil || name != m.theme {
		m.theme = name
		m.ctx.Styles = widget.NewStyles(theme)
	}
	if err != nil {
		m.ctx.Fail(err)
	}
}

func (m *Model) themeDir() string { return config.ThemeDir(m.options.Config.Path()) }

// pickTheme shows each theme as the cursor reaches it, and saves the chosen one.
func (m *Model) pickTheme() {
	names := themes.Names(m.themeDir())
	items := make([]commands.Item, len(names))
	for i, name := range names {
		items[i] = commands.Item{
			Label:   plain.Line(name),
			Preview: func() { m.applyTheme(name) },
			Run:     func() { m.saveTheme(name) },
		}
	}
	selected := max(slices.Index(names, m.theme), 0)
	m.ctx.Open(commands.Pick(m.ctx, "Theme", items, selected))
}

func (m *Model) saveTheme(name string) {
	if err := config.SetTheme(m.options.Config.Path(), m.ctx.Config.Agents, name); err != nil {
		m.ctx.Fail(err)
		return
	}
	m.options.Config.Reload()
	m.applyTheme(name)
}

// endThemePreview goes back to the saved theme. It follows every closing of a
// view, since the picker can be closed in many ways.
func (m *Model) endThemePreview() {
	if saved := m.options.Config.Get().Theme; m.theme != saved {
		m.applyTheme(saved)
	}
}
