package agent

// Rights is how much an agent does without asking a person. It puts the modes
// of different agents on one scale, the lowest first.
type Rights int

// The steps of that scale.
const (
	RightsRead      Rights = iota // it reads and plans
	RightsAsk                     // it asks before it changes anything
	RightsEdit                    // it changes the files in its folder
	RightsReviewed                // a model approves in a person's place
	RightsUnchecked               // nothing is checked
)

// String completes the sentence "This agent ...".
func (r Rights) String() string {
	return [...]string{
		RightsRead:      "only reads",
		RightsAsk:       "asks before it changes anything",
		RightsEdit:      "changes files without asking",
		RightsReviewed:  "has a model approve what it does",
		RightsUnchecked: "skips its permission checks",
	}[r]
}

// Scale relates an agent's modes to [Rights]. It has all of its functions or none.
type Scale struct {
	// Rank places a mode. It is false for one that it does not know, such as the user's own.
	Rank func(SessionSettings) (Rights, bool)
	// Mode returns the mode for rights up to [RightsEdit].
	Mode func(Rights) SessionSettings
	// Named reads the mode that arguments with no bypass name, or parts of one.
	Named func(Args) SessionSettings
	// Confines reports whether an argument may take rights away in a way that no mode says.
	Confines func(Arg) bool
}

// HasScale reports whether the agent's rights can be compared with another's.
func (a *Agent) HasScale() bool { return a.Program.Permissions.Scale.Rank != nil }

// NamedMode returns the mode that arguments name, or parts of one.
func (a *Agent) NamedMode(args Args) SessionSettings {
	if a.Program.HasBypass(args) {
		return SessionSettings{Mode: a.Program.Permissions.Bypass}
	}
	return a.Program.Permissions.Scale.Named(args)
}

// IsPlain reports whether an argument picks only a model, an effort, instructions or a mode.
func (a *Agent) IsPlain(arg Arg) bool {
	picksModel := a.picks(arg) != SessionSettings{}
	picksMode := a.NamedMode(Args{arg}) != SessionSettings{}
	return picksModel || picksMode || arg.Is(a.Program.Flags.Instructions)
}
