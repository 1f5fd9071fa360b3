package launcher

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
)

const currentBranch = "the branch that is checked out"

// listBranches finds what the worktree can start from, once one is named.
func (l *launcher) listBranches() tea.Cmd {
	l.listing.Stop()
	l.base.choices = nil
	l.base.blank = currentBranch
	if l.base.disabled {
		return nil
	}
	ref := api.ProjectRef{Host: l.host.Value(), Cwd: l.chosenFolder()}
	return views.Ask(l.ctx, l, &l.listing, api.ListBranches, ref, func(found api.Branches, err error) tea.Cmd {
		if err != nil { // There is then nothing to complete, and a start says what is wrong.
			return nil
		}
		l.base.choices = append([]string{""}, found.Names...)
		if found.Current != "" {
			l.base.blank = plain.Line(found.Current) + ", which is checked out"
		}
		return nil
	})
}

// matchingBranches returns those that begin as the typed base does.
func (l *launcher) matchingBranches() []string {
	prefix := ""
	if l.base.typed {
		prefix = l.base.Value()
	}
	return slices.DeleteFunc(slices.Clone(l.base.choices), func(name string) bool {
		return name == "" || !strings.HasPrefix(name, prefix)
	})
}

// baseCompletion returns what the typed base certainly goes on with.
func (l *launcher) baseCompletion() string {
	if !l.base.typed {
		return ""
	}
	return completion(l.base.Value(), l.matchingBranches())
}
