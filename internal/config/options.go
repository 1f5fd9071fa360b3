package config

import (
	"errors"
	"strings"
)

// option is a row of the table: a name in the file, the value that it sets, and
// its help, which is also its text in docs/config.md. As in a TOML file, the
// plain options of a table come before the tables in it.
type option struct {
	name string
	value
	help string
}

func (c *Config) options(themeDir string) []option {
	return []option{
		{"theme", theme(&c.Theme, themeDir), "A built-in theme, or a file in the themes folder beside this one. \"auto\" follows the terminal's background."},
		{"ascii", flag(&c.ASCII), "Draw frames and glyphs with ASCII only."},
		{"mouse", flag(&c.Mouse), "Use the mouse. When off, the terminal keeps its own selection."},
		{"sidebar", choice(&c.Sidebar, "sidebar", SidebarOpen, SidebarFolded, SidebarHidden), `How the sidebar starts: "open", "folded" or "hidden".`},
		{"sidebar_width", number(&c.SidebarWidth, 16, 80), "The width of the open sidebar, from 16 to 80 columns."},
		{"min_pane_cols", number(&c.MinPaneCols, 1, 1000), "A new pane opens in a new tab rather than have fewer columns than this."},
		{"min_pane_rows", number(&c.MinPaneRows, 1, 1000), "A new pane opens in a new tab rather than have fewer rows than this."},
		{"scrollback", number(&c.Scrollback, 0, 1_000_000), "Lines of scrollback for each new pane."},
		{"shell", words(&c.Shell), `The command of a shell pane, such as ["/bin/zsh"]. Empty means $SHELL. Then bash, zsh and fish get -l and read your profile, as in tmux.`},
		{"default_agent", choice(&c.DefaultAgent, "agent", append(c.Agents.Names(), "")...), "The agent for run, and for the first launch. Empty means the first one installed."},
		{"quiet_after", timeSpan(&c.QuietAfter), "Mark a working agent as quiet after this long with no sign of life. 0 means never."},
		{"suspend_after", timeSpan(&c.SuspendAfter), "Suspend an agent that has rested out of sight for this long, to free its memory. 0 means never."},
		{"max_working", number(&c.MaxWorking, 0, 1000), "Hold queued prompts while this many agents work, up to 1,000. 0 means no cap."},
		{"agents_may_answer", flag(&c.AgentsMayAnswer), "Let an agent answer questions through hailmux, and land, undo or discard work. This is a guard rail, not a sandbox."},
		{"agents_may_escalate", flag(&c.AgentsMayEscalate), "Let an agent open and type into panes that have more rights than it has, shells included."},
		{"on_limit", text(&c.OnLimit), `What to do at a usage limit: "ask", or "wait" and go on when it ends. Any other name is a profile to hand off to.`},
		{"agent_cost", flag(&c.AgentCost), "Have an agent report its session's cost, if it can. That takes some memory in the agent."},
		{"agent_view", flag(&c.AgentView), "Leave on an agent's own view of several sessions. A session that enters it leaves its pane's process, and its hooks no longer reach hailmux."},
		{"keys", table(c.keyOptions()), `The prefix, and what follows it. Write keys like "ctrl+a", "shift+left" or "R"; [] unbinds.`},
		{"commands", named(&c.Commands, c.ownCommand), "A command of your own, for a key and the list of commands."},
		{"notify", table(c.Notify.options()), "How a pane that you are not looking at calls you."},
		{"worktree", table([]option{
			{"dir", folder(&c.Worktree.Dir), "Where worktrees go. Empty means hailmux's data folder."},
			{"setup", text(&c.Worktree.Setup), "A shell command to run in each new worktree, before the project's own. $HAILMUX_PROJECT is the main checkout."},
		}), "Git worktrees for agents."},
		{"check", table([]option{
			{"auto", flag(&c.Check.Auto), "Run the check after each turn that changed files."},
			{"fix", number(&c.Check.Fix, 0, 20), "Give a failure of that check to the agent, at most this many times in a row, up to 20."},
			{"timeout", timeSpan(&c.Check.Timeout), "A check that takes longer is ended, and fails. 0 means never."},
		}), "When the check in a project's hailmux.toml runs."},
		{"vault", table(c.Vault.options(c.Agents.Names())), "The history of past sessions."},
		{"profiles", named(&c.Profiles, c.profile), "A named way to start an agent, for --profile and the launcher."},
		{"hosts", named(&c.Hosts, host), "Another machine that runs hailmux, reached with your own ssh."},
	}
}

func (n *Notify) options() []option {
	return []option{
		{"terminal", flag(&n.Terminal), "Use the terminal's own notifications, where it has them."},
		{"desktop", autoFlag(&n.Desktop), `Run the desktop's notifier, also while detached. "auto" runs it only for a terminal without notifications.`},
		{"bell", autoFlag(&n.Bell), `Ring the terminal's bell. "auto" rings it only in a terminal without notifications.`},
		{"command", text(&n.Command), "A shell command that gets each event as JSON on stdin, also while detached."},
	}
}

func (v *Vault) options(agents []string) []option {
	var roots []option
	for _, agent := range agents {
		var dirs []string
		set := list(&dirs, absolutePath).check(func() error {
			put(&v.Roots, agent, dirs)
			return nil
		})
		roots = append(roots, option{agent, set, "Folders laid out like the home folder of " + agent + "."})
	}
	return []option{
		{"keep_copies", flag(&v.KeepCopies), "Keep compressed copies of transcripts that the agents delete when old."},
		{"max_size", size(&v.MaxSize), "The most space that the kept copies may take. The only copy of a session is never removed."},
		{"roots", table(roots), "More folders that are laid out like an agent's home, such as a second account or the Windows side under WSL."},
	}
}

func (c *Config) profile(p *Profile) value {
	return table([]option{
		{"agent", choice(&p.Agent, "agent", append(c.Agents.Names(), "")...), "The agent. Empty leaves it to the command line or the launcher."},
		{"command", words(&p.Command), "Run this in place of the agent's binary: a path, or a wrapper with arguments."},
		{"model", text(&p.Model), "The model."},
		{"effort", text(&p.Effort), "The reasoning effort."},
		{"args", words(&p.Args), "More arguments for the agent."},
		{"env", variables(&p.Env), "More environment variables."},
		{"instructions", text(&p.Instructions), "Standing instructions, which are added to the agent's and to your own."},
		{"mcp_only", flag(&p.MCPOnly), "Use only this profile's MCP servers, and leave out your others."},
		{"bypass_permissions", flag(&p.BypassPermissions), "Let the agent act without asking. --safe-tools overrides this."},
		{"on_limit", text(&p.OnLimit), "What to do at a usage limit. Empty means the on_limit at the top of the file."},
		{"fail_on", text(&p.FailOn), "For a command that is no agent, such as a dev server: text in its output that says that it has failed."},
		{"ok_on", text(&p.OKOn), "Text in that output that says that it is well again."},
		{"mcp", named(&p.MCP, mcpServer), "An MCP server: a command, or a URL."},
	}).check(func() error {
		return require(!p.IsCommand() || p.Agent == "" && len(p.Command) > 0, "has fail_on or ok_on, so it needs a command and no agent")
	})
}

func mcpServer(s *MCPServer) value {
	return table([]option{
		{"command", text(&s.Command), "The server's program."},
		{"args", words(&s.Args), "Its arguments."},
		{"env", variables(&s.Env), "Its environment variables."},
		{"url", text(&s.URL), "The address of a server that speaks HTTP."},
		{"headers", variables(&s.Headers), "Headers to send there."},
	}).check(func() error { return require((s.Command == "") != (s.URL == ""), "needs either a command or a url") })
}

func host(h *Host) value {
	return table([]option{
		{"ssh", text(&h.SSH), `The destination, as ssh takes it: "dev" or "me@dev.example.com".`},
		{"ssh_args", words(&h.SSHArgs), "More arguments for ssh."},
		{"command", text(&h.Command), `How to run hailmux there, if it is not on the PATH. Empty means "hailmux".`},
	}).check(func() error {
		return require(h.SSH != "" && !strings.HasPrefix(h.SSH, "-"), `needs a destination, like ssh = "me@dev"; flags go in ssh_args`)
	})
}

// require returns an error with the given message unless ok.
func require(ok bool, otherwise string) error {
	if !ok {
		return errors.New(otherwise)
	}
	return nil
}

// put sets an entry of a map that may be nil.
func put[T any](m *map[string]T, key string, v T) {
	if *m == nil {
		*m = map[string]T{}
	}
	(*m)[key] = v
}
