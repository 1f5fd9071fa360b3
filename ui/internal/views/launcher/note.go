package launcher

import (
	"slices"
	"strings"

	"github.com/hailmux/hailmux/ui/internal/widget"
	"github.com/hailmux/hailmux/ui/internal/widget/prose"
)

const maxSuggestions = 40

// note is the text under the form: a failure, or help with the focused field.
func (l *launcher) note(width int) []string {
	s := l.ctx.Styles
	f := l.focused()
	switch {
	case l.starting.Busy():
		return []string{s.Accent.Render("Starting" + s.Glyphs.Ellipsis)}
	case l.failure != nil:
		return prose.Text(s.Bad, l.failure.Error(), width)
	case f == &l.agent && l.lacks(f.Value()):
		known := l.ctx.Config.Agents.Named(f.Value())
		lines := prose.Text(s.Warning, known.Label+" is not installed. To install it:", width)
		return append(lines, prose.Text(s.Text, known.Program.Install, width)...)
	case f == &l.folder && f.typed:
		return l.suggest("", l.subfolders, width)
	case f == &l.folder && len(f.choices) > 1:
		others := slices.DeleteFunc(slices.Clone(f.choices), func(choice string) bool { return choice == f.Value() })
		return l.suggest("Recent: ", others, width)
	case f == &l.base && len(f.choices) > 1:
		return l.suggest("Start the branch from: ", l.matchingBranches(), width)
	case f == &l.mode && f.isRisky(f.Value()):
		return prose.Text(s.Warning, "! "+l.modeHelp()+" This mode is never remembered.", width)
	}
	return prose.Text(s.Muted, l.help(f), width)
}

func (l *launcher) suggest(lead string, names []string, width int) []string {
	names = names[:min(len(names), maxSuggestions)]
	return widget.Fill(prose.Text(l.ctx.Styles.Muted, lead+strings.Join(names, "  "), width), noteLines-1)
}

// help says what a field is for. With no field, a session has the focus.
func (l *launcher) help(f *field) string {
	switch f {
	case &l.agent:
		return "Space selects several agents, to give them all the same prompt." + l.agentViewNote()
	case &l.profile:
		return "Settings from your config."
	case &l.host:
		return "The machine to run it on."
	case &l.folder:
		return "Type a path; Tab completes it."
	case &l.model:
		return "Pick one, or type any other name."
	case &l.effort:
		return "Pick one, or type any other level."
	case &l.mode:
		return l.modeHelp()
	case &l.base:
		return "The branch, tag or commit that the new branch starts from."
	case &l.command:
		return "Runs in place of the shell, such as a server or a test watcher."
	case &l.worktree:
		return "Name a branch to work in a git worktree of its own."
	case &l.prompt:
		return "Sent as soon as the agent is ready."
	}
	return "Enter continues this session."
}

// agentViewNote says so if the picked agent will start without its agent view.
func (l *launcher) agentViewNote() string {
	picked := l.ctx.Config.Agents.Named(l.agent.Value())
	if picked == nil || picked.Program.AgentView.Why == "" || l.ctx.Config.AgentView {
		return ""
	}
	return "\n" + picked.Program.AgentView.Why + "; agent_view in the config turns it on."
}
