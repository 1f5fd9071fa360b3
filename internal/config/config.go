// Package config reads the one optional TOML file.
//
// config.go has the typed values and options.go the table that names, explains
// and checks them; parse.go, value.go and print.go work from that table.
// live.go keeps the last good values while the file is edited, and edit.go
// changes the file on request. project.go reads a project's hailmux.toml in the same way;
// tabs.go has its panes, tabs_edit.go saves them, and kept.go stores the profiles that they bring.
// keys.go has the keys and the user's own commands, and
// onlimit.go checks the option that can name a profile. agents.go finds the
// agents that are defined beside the file.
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
	name, err := tomlfile.Match("profile", name, slices.Sorted(maps.Keys(c.Profiles)))
	return c.Profiles[name], err
}

// OnLimitOf returns what is to happen at a usage limit in a pane with that profile, which may be "".
func (c *Config) OnLimitOf(profile string) string {
	p, _ := c.Profile(profile) // One that is gone says nothing.
	return cmp.Or(p.OnLimit, c.OnLimit)
}
