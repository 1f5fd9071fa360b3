package agent

// Mode is a permission mode that a person can start an agent in.
type Mode struct {
	// Name is what the mode is called on screen.
	Name string
	// Args state it, whatever the agent's settings say.
	Args []string
	// Does completes the sentence "The agent ...".
	Does string
}

// ModeNamed returns one of the agent's modes.
func (a *Agent) ModeNamed(name string) (mode Mode, found bool) {
	for _, mode := range a.Program.Permissions.Modes {
		if mode.Name == name {
			return mode, true
		}
	}
	return Mode{}, false
}

// SkipsChecks reports whether these arguments switch the agent's permission checks off.
func (a *Agent) SkipsChecks(words []string) bool {
	return a.Program.HasBypass(a.Program.Parse(words))
}

// commonModes are those of the agents with a --permission-mode flag.
func commonModes() []Mode {
	return []Mode{
		{Name: "manual", Args: []string{ModeFlag, AskingMode}, Does: "asks before it changes anything"},
		{Name: "accept edits", Args: []string{ModeFlag, "acceptEdits"}, Does: "edits files without asking, and asks before most commands"},
		{Name: "plan", Args: []string{ModeFlag, "plan"}, Does: "reads and plans, and asks before it carries the plan out"},
		{Name: "auto", Args: []string{ModeFlag, "auto"}, Does: "has a model approve what it does"},
		{Name: "don't ask", Args: []string{ModeFlag, "dontAsk"}, Does: "is denied whatever it would have to ask for"},
		{Name: "bypass", Args: []string{ModeFlag, BypassMode}, Does: "skips its permission checks"},
	}
}
