// Package config reads the user's one optional TOML file, and a project's hailmux.toml.
//
//	config.go     the typed values
//	options.go    the table that names, explains and checks them; value.go has the types in it
//	parse.go      reading a file by that table, and print.go writing its defaults
//	keys.go       the keys, and the user's own commands
//	onlimit.go    the option that can name a profile
//	agents.go     the agents that are defined beside the file; themes.go has the themes there
//	live.go       the last good values, while the file is edited
//	edit.go       changing the file on request
//	project.go    a project's file
//	tabs.go       its panes; tabs_edit.go saves them
//	kept.go       the profiles that those panes bring
package config

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/text/tomlfile"
)

// Config holds every option. A loaded Config is shared, so nobody changes it.
type Config struct {
	// Agents are those that the file may name, and that hailmux can start.
	Agents agent.Registry

	Theme           string
	ASCII           bool
	Mouse           bool
	Sidebar         string // SidebarOpen, SidebarFolded or SidebarHidden
	SidebarWidth    int
	MinPaneCols     int
	MinPaneRows     int
	Scrollback      int      // lines for each pane
	Shell           []string // argv; empty for $SHELL
	DefaultAgent    string   // empty for the first one installed
	QuietAfter      time.Duration
	SuspendAfter    time.Duration // 0 for never
	MaxWorking      int           // 0 for no cap
	AgentsMayAnswer bool
	// AgentsMayEscalate lets an agent open and drive panes that have more rights than it has.
	AgentsMayEscalate bool
	OnLimit           string // OnLimitAsk, OnLimitWait or a profile
	AgentView         bool
	AgentCost         bool

	Keys     Keys
	Commands map[string]Command
	Notify   Notify
	Worktree Worktree
	Check    Check
	Vault    Vault
	Profiles map[string]Profile
	Hosts    map[string]Host
}

// The ways in which the sidebar can start.
const (
	SidebarOpen   = "open"
	SidebarFolded = "folded"
	SidebarHidden = "hidden"
)

// What can happen at a usage limit.
const (
	OnLimitAsk  = "ask"
	OnLimitWait = "wait"
)

// Notify says how a pane that nobody is looking at calls for attention.
type Notify struct {
	Terminal bool
	Desktop  Switch // if Auto, it stands in for an attached terminal's notifications
	Bell     Switch // likewise
	Command  string // for sh -c; it gets the event as JSON on stdin
}

// A Switch is an option that is on, off, or left to hailmux.
type Switch int

// The settings of a Switch.
const (
	Auto Switch = iota
	On
	Off
)

// Worktree says where agents' git worktrees go and how they are prepared.
type Worktree struct {
	Dir   string // absolute; empty for a folder in hailmux's data
	Setup string // for sh -c, in the new worktree
}

// Check says when a project's check runs by itself, and for how long.
type Check struct {
	Auto    bool          // after each turn that changed files
	Fix     int           // how often in a row such a check's failure goes to the agent
	Timeout time.Duration // 0 for none
}

// Vault configures the history index.
type Vault struct {
	Roots      map[string][]string // more home folders, by agent; absolute
	KeepCopies bool
	MaxSize    int64 // bytes of kept copies
}

// Profile is a named way to start an agent.
type Profile struct {
	Agent             string               `toml:"agent,omitempty"`
	Command           []string             `toml:"command,omitempty"` // replaces the agent's binary: a path, or a wrapper with arguments
	Model             string               `toml:"model,omitempty"`
	Effort            string               `toml:"effort,omitempty"`
	Args              []string             `toml:"args,omitempty"`
	Env               map[string]string    `toml:"env,omitempty"`
	Instructions      string               `toml:"instructions,omitempty"`
	MCP               map[string]MCPServer `toml:"mcp,omitempty"`
	MCPOnly           bool                 `toml:"mcp_only,omitempty"` // leave out the user's own servers
	BypassPermissions bool                 `toml:"bypass_permissions,omitempty"`
	OnLimit           string               `toml:"on_limit,omitempty"` // empty for that of the config
	FailOn            string               `toml:"fail_on,omitempty"`
	OKOn              string               `toml:"ok_on,omitempty"`
}

// IsCommand reports whether the profile runs its command as it is, with no agent.
func (p Profile) IsCommand() bool { return p.FailOn != "" || p.OKOn != "" }

// MCPServer is either a command with Args and Env, or a URL with Headers.
type MCPServer struct {
	Command string            `toml:"command,omitempty"`
	Args    []string          `toml:"args,omitempty"`
	Env     map[string]string `toml:"env,omitempty"`
	URL     string            `toml:"url,omitempty"`
	Headers map[string]string `toml:"headers,omitempty"`
}

// Host is another machine that runs hailmux.
type Host struct {
	SSH     string // the destination; never starts with a dash
	SSHArgs []string
	Command string // hailmux at the far end, as its shell should read it
}

// Default returns the values that apply with no file.
func Default(agents agent.Registry) *Config {
	return &Config{
		Agents:       agents,
		Theme:        "auto",
		Mouse:        true,
		AgentCost:    true,
		Sidebar:      SidebarOpen,
		SidebarWidth: 30,
		MinPaneCols:  60,
		MinPaneRows:  20,
		Scrollback:   10000,
		OnLimit:      OnLimitAsk,
		QuietAfter:   5 * time.Minute,
		Keys:         Keys{Preset: actions.PresetHailmux, Prefix: actions.Prefixes(actions.PresetHailmux), ModeKeys: ModeKeysAuto},
		Notify:       Notify{Terminal: true},
		Check:        Check{Timeout: 30 * time.Minute},
		Vault:        Vault{KeepCopies: true, MaxSize: 2 << 30},
	}
}

// Profile returns the named profile, or an error that lists the others.
func (c *Config) Profile(name string) (Profile, error) {
	if IsKept(name) {
		return c.kept(name)
	}
	name, err := c.matchProfile(name)
	return c.Profiles[name], err
}

// ProfileName returns a profile's name as the config spells it, and whether there is such a profile.
func (c *Config) ProfileName(written string) (name string, found bool) {
	name, err := c.matchProfile(written)
	return name, err == nil
}

func (c *Config) matchProfile(written string) (string, error) {
	return tomlfile.Match("profile", written, slices.Sorted(maps.Keys(c.Profiles)))
}

// OnLimitOf returns what is to happen at a usage limit in a pane with that profile, which may be "".
func (c *Config) OnLimitOf(profile string) string {
	p, _ := c.Profile(profile) // One that is gone says nothing.
	return cmp.Or(p.OnLimit, c.OnLimit)
}
