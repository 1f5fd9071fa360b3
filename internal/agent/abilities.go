package agent

// Reads says what the readers of an agent with a [Definition] can tell.
type Reads struct {
	Work        bool // when a turn runs
	Dialogs     bool
	Answers     bool // by a hook
	Permissions bool // the dialogs that ask for one
}

// Ability is something that hailmux does with an agent, or cannot.
type Ability struct {
	Name string
	// Lack is "" if it can, and otherwise says what happens instead, or why.
	Lack string
}

// Abilities lists the same names for every agent, which must be whole.
func (a *Agent) Abilities() []Ability {
	reads := a.Signals.Reads
	if a.Definition == nil {
		reads = Reads{Work: true, Dialogs: true, Answers: true, Permissions: true}
	}
	flags := a.Program.Flags
	composes := a.Program.Compose != nil
	hasHooks := a.Signals.Hook != nil
	resumes := composes || flags.Resume != "" && (hasHooks || a.Signals.Session != nil)
	prompts := a.WhyNoPrompts()
	takesPrompts := prompts == ""
	if !takesPrompts && flags.Prompt != "" {
		prompts += ", so only a first prompt is passed, on its command line"
	}
	return []Ability{
		ability("states", reads.Work, "nothing tells when it works"),
		ability("prompts", takesPrompts, prompts),
		ability("answers", reads.Dialogs, "any dialog must be answered in its pane"),
		ability("permissions", reads.Permissions, "none of its dialogs is known to ask for one, so it may run tools unasked"),
		ability("interrupt", a.Keys.Interrupt != "", "no key is known that ends a turn"),
		ability("results", reads.Answers || a.Signals.Mark != nil, "a turn has no text of its answer"),
		ability("resume", resumes, "it starts a new session after a reboot"),
		ability("history", len(a.Transcripts.Trees) > 0, "its sessions cannot be searched or handed off"),
		ability("hooks", hasHooks, "its state comes from what it shows"),
		ability("steer", a.Keys.Steer != "", "a prompt waits for the turn's end"),
		ability("images", a.Keys.PasteImage != nil, "a prompt cannot have one"),
		ability("model", resumes && takesPrompts && (composes || flags.Model != "" && !flags.KeepsModel), "its model cannot be switched in a session"),
		ability("model-in-place", a.Keys.Picker.Opens(), "its own list of models is not used"),
		ability("fork", resumes && (composes || flags.Fork != "" || flags.ForkFrom != ""), "a session cannot be forked"),
		ability("fork-before", a.Forking.FromCopy || a.Forking.BeforeTurn != nil, "a fork cannot begin before a prompt"),
		ability("suspend", resumes && takesPrompts && hasHooks, "hailmux cannot tell that it rests, or cannot wake it"),
		ability("safe-tools", a.Program.Bypasses != nil && a.Program.Permissions.Secure != nil, "its permission checks cannot be forced on"),
		ability("child", a.HasScale(), "an agent with limits cannot open it"),
		ability("print", a.PrintMode.Launch != nil, "a run needs a pane"),
	}
}

func ability(name string, has bool, lack string) Ability {
	if has {
		return Ability{Name: name}
	}
	return Ability{Name: name, Lack: lack}
}
