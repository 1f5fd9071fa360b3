package agent

// Policy is what an administrator has laid down for an agent, as far as it
// concerns hailmux's hooks. The agent enforces it, and hailmux works within it.
type Policy struct {
	// NoHooks silences them, installed ones too.
	NoHooks Ban
	// NoPlugins makes the agent refuse to start with a [Plugin].
	NoPlugins Ban
}

// Ban is a setting of a policy, and the file that has it. It is zero where there is none.
type Ban struct{ Setting, File string }

// IsSet reports whether the ban is in force.
func (b Ban) IsSet() bool { return b.Setting != "" }

// Policy reads the agent's policy. It sees only what is kept in files.
func (a *Agent) Policy(env []string) Policy {
	if a.Settings.Policy == nil {
		return Policy{}
	}
	return a.Settings.Policy(a.Home(env))
}
