package agent

// What the agents with a --permission-mode flag share.
const (
	ModeFlag   = "--permission-mode"
	AskingMode = "default"
	BypassMode = "bypassPermissions"
)

// CommonPermissions describes the agents with a --permission-mode flag. Skips are
// their switches for the bypass mode. The caller adds [Permissions.Secure].
func CommonPermissions(skips Names) Permissions {
	chooses := func(arg Arg) bool { return arg.Is(ModeFlag) || arg.Is(skips) }
	state := func(l Launch, args Args, _ Asker) (Args, error) {
		mode := l.Last.Mode
		if mode == "manual" { // Every version knows the older name.
			mode = AskingMode
		}
		return args.Drop(chooses).Prepend(ModeFlag, mode), nil
	}
	return Permissions{Bypass: BypassMode, Strict: "plan dontAsk", Reported: true, Modes: commonModes(), Chooses: chooses, State: state}
}

// CommonScale ranks the modes of those agents. Confining are their flags that take rights away.
func CommonScale(confining Names) Scale {
	return Scale{
		Rank: rankCommonMode,
		Mode: func(r Rights) SessionSettings {
			modes := [...]string{RightsRead: "plan", RightsAsk: AskingMode, RightsEdit: "acceptEdits"}
			return SessionSettings{Mode: modes[r]}
		},
		Named:    func(args Args) SessionSettings { return SessionSettings{Mode: args.Last(ModeFlag)} },
		Confines: func(arg Arg) bool { return arg.Is(confining) },
	}
}

func rankCommonMode(s SessionSettings) (Rights, bool) {
	switch s.Mode {
	case "plan":
		return RightsRead, true
	case AskingMode, "manual", "dontAsk":
		return RightsAsk, true
	case "acceptEdits":
		return RightsEdit, true
	case "auto":
		return RightsReviewed, true
	case BypassMode:
		return RightsUnchecked, true
	}
	return 0, false
}
