package codex

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
)

const (
	noDaemon    = "--no-daemon"
	bypassFlag  = "--dangerously-bypass-approvals-and-sandbox"
	modelFlags  = "--model -m"
	folderFlags = "--cd -C"

	updateCheckKey  = "check_for_update_on_startup"
	effortKey       = "model_reasoning_effort"
	planEffortKey   = "plan_mode_reasoning_effort"
	instructionsKey = "developer_instructions"
)

// compose passes everything as flags and overrides, so it writes no file.
func compose(a *agent.Agent, l agent.Launch, args agent.Args, ask agent.Asker) (agent.Plan, error) {
	// Enter at the dialog that offers an update would install it.
	overrides := table{updateCheckKey: false}
	if l.Effort != "" {
		overrides[effortKey] = l.Effort
		args = dropOverride(args, effortKey)
	}
	if l.Effort != "" && l.Last.WorkMode == agent.Planning {
		args = override(args, planEffortKey, l.Effort)
	}
	if l.Instructions != "" {
		// The key holds one text, so the user's own must be repeated in it.
		own, err := newInspector(l, args, ask).inspect(args)
		if err != nil {
			return agent.Plan{}, fmt.Errorf("the profile's instructions must join your own: %w", err)
		}
		overrides[instructionsKey] = strings.TrimSpace(own.instructions + "\n\n" + l.Instructions)
		args = dropOverride(args, instructionsKey)
	}

	servers, secrets, err := chooseServers(l, args, ask)
	if err != nil {
		return agent.Plan{}, err
	}
	maps.Copy(overrides, servers)

	if l.Binary != "" && !slices.Contains(l.Without, hooksKey) {
		maps.Copy(overrides, hookOverrides(a, l, args))
		args = args.Drop(isHookOverride)
	}
	isInteractive := a.Program.Interactive(args.Words())
	if l.Print == nil && isInteractive && !slices.Contains(l.Without, submitKeysKey) {
		overrides[submitKeysKey] = readKeymap(a.Home(l.Env), l.Cwd, args).submitKeys()
		args = dropOverride(args, submitKeysKey)
	}

	for _, key := range slices.Backward(sortedKeys(overrides)) {
		if !slices.Contains(l.Without, key) {
			args = args.Prepend("-c", key+"="+inlineTOML(overrides[key]))
		}
	}
	args = args.Set(modelFlags, l.Model)
	if l.Bypass {
		args = args.DropFlags(approvalFlags + " " + sandboxFlags + " " + reviewFlag)
		args = args.Prepend(bypassFlag)
	}
	// A shared daemon would run the session, and its hooks, outside the pane.
	if isInteractive && !args.Has(noDaemon) && !slices.Contains(l.Without, noDaemon) {
		args = args.Prepend(noDaemon)
	}

	plan := agent.Plan{Argv: withSession(l, args)}
	for _, name := range sortedKeys(secrets) {
		plan.Env = append(plan.Env, name+"="+secrets[name])
	}
	return plan, nil
}

// withSession returns the command line, after the subcommand that continues a session if l names one.
func withSession(l agent.Launch, args agent.Args) []string {
	if l.Resume == "" {
		return args.Words()
	}
	subcommand := "resume"
	if l.Fork {
		subcommand = "fork"
	}
	// With a folder named, Codex does not ask which one to use.
	args = args.Set(folderFlags, l.Cwd)
	return append([]string{subcommand, l.Resume}, args.Words()...)
}

// rejected finds the flag or the key of ours that an older Codex does not
// know, or the flag that a wrapper has given already.
func rejected(output string) string {
	// A narrow pane breaks lines anywhere, so the words are matched without their spaces.
	output = agent.Squeeze(output)
	if strings.Contains(output, "argument'"+noDaemon+"'") {
		return noDaemon
	}
	if strings.Contains(output, "`tui.keymap") {
		return submitKeysKey
	}
	_, rest, _ := strings.Cut(output, "unknownconfigurationfield`")
	key, _, _ := strings.Cut(rest, "`")
	if key == updateCheckKey || key == hooksKey || strings.HasPrefix(key, hookPrefix) {
		return key
	}
	return ""
}
