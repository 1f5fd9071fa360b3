package agent

// Settings describes an agent's own settings, for `hooks install` and `doctor`.
// File names are within its home.
type Settings struct {
	// Tested is the version that the tests with real agents run.
	Tested Version
	// Oldest is the oldest version that is supported, if there is such a range.
	Oldest Version
	// Additions are what has come since then.
	Additions []Addition
	// HookFile is the JSON file with the user's hooks. Without it, none can be installed.
	HookFile string
	// HookTimeout is given to an installed hook, in seconds, unless it is 0.
	HookTimeout int
	// Caveat is what a wrapper must still do for installed hooks to arrive, if anything.
	Caveat string
	// TrustFile records which hooks were reviewed, if the agent reviews them.
	// It needs Retrust.
	TrustFile string
	// Retrust returns TrustFile's content once HookFile has changed from one
	// list of handlers to another. Nil content is a file that does not exist.
	Retrust func(content []byte, env []string, before, after []Handler) ([]byte, error)
	// Muted finds a setting that switches hooks off; see [Agent.MutedBy].
	Muted func(home, cwd string) (setting, file string)
	// Policy reads what an administrator has laid down; see [Agent.Policy].
	Policy func(home string) Policy
	// Probe returns arguments and variables with which the agent fires a hook,
	// with no terminal and no account. A model, if it wants one, is at url.
	Probe func(url string) (args, env []string)
}

// MutedBy returns the setting that switches the agent's hooks off in cwd, and
// its file. Both are empty if there is none.
func (a *Agent) MutedBy(env []string, cwd string) (setting, file string) {
	if a.Settings.Muted == nil {
		return "", ""
	}
	return a.Settings.Muted(a.Home(env), cwd)
}

// Handler is one command in a file of hooks.
type Handler struct {
	Event   string
	Group   int // the place of its group among the event's
	Index   int // its place within that group
	Command string
	Ours    bool
}
