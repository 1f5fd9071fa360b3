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
	return Permissions{Bypass: BypassMode, Strict: "plan dontAsk", Reported: true, Chooses: chooses, State: state}
}
