package codex

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
)

const (
	sandboxKey  = "sandbox_mode"
	profileKey  = "default_permissions"
	approvalKey = "approval_policy"
	reviewerKey = "approvals_reviewer"

	sandboxFlags  = "--sandbox -s"
	approvalFlags = "--ask-for-approval -a"
	reviewFlag    = "--approve-for-me"
	bypassFlags   = bypassFlag + " --yolo"

	fullAccess     = "danger-full-access"
	workspaceWrite = "workspace-write"
	readOnly       = "read-only"
	// profilePrefix begins a mode that is one of the user's own permission profiles.
	profilePrefix = "profile:"
)

func permissions() agent.Permissions {
	return agent.Permissions{
		Bypass: fullAccess, Strict: readOnly, Modes: modes(), Chooses: choosesPermissions, State: state, Secure: secure,
		Scale: agent.Scale{Rank: rank, Mode: modeFor, Named: namedMode, Confines: confines},
	}
}

// modes are those of Codex's own list of permissions.
func modes() []agent.Mode {
	asks := []string{"--ask-for-approval", asksOnRequest, "-c", reviewerKey + "=" + inlineTOML(personReviews)}
	return []agent.Mode{
		{Name: "read only", Args: append([]string{"--sandbox", readOnly}, asks...), Does: "asks before it changes anything"},
		{Name: "ask for approval", Args: append([]string{"--sandbox", workspaceWrite}, asks...), Does: "works in its folder without asking, and asks for all else"},
		{Name: "approve for me", Args: []string{reviewFlag}, Does: "works in its folder without asking, and has a model approve all else"},
		{Name: "full access", Args: []string{bypassFlag}, Does: "has no sandbox, and never asks"},
	}
}

func bypasses(arg agent.Arg) bool {
	switch key, value := readOverride(arg); key {
	case sandboxKey:
		return value == fullAccess
	case profileKey:
		return value == ":"+fullAccess
	}
	if arg.Is(sandboxFlags) {
		return arg.Value() == fullAccess
	}
	return arg.Is(bypassFlags)
}

func choosesSandbox(arg agent.Arg) bool {
	return arg.Is(sandboxFlags+" "+bypassFlags+" "+reviewFlag) || isOverrideOf(arg, sandboxKey) || isOverrideOf(arg, profileKey)
}

func choosesApproval(arg agent.Arg) bool {
	return arg.Is(approvalFlags) || isOverrideOf(arg, approvalKey)
}

func choosesReviewer(arg agent.Arg) bool {
	return arg.Is(reviewFlag) || isOverrideOf(arg, reviewerKey)
}

func choosesPermissions(arg agent.Arg) bool { return choosesSandbox(arg) || choosesApproval(arg) }

// state names all of a session's permissions, since a fork would get the config's.
func state(l agent.Launch, args agent.Args, ask agent.Asker) (agent.Args, error) {
	last := l.Last
	args = args.Drop(choosesSandbox)
	if profile, isOwn := strings.CutPrefix(last.Mode, profilePrefix); isOwn {
		args = override(args, profileKey, profile)
	} else {
		args = args.Set(sandboxFlags, last.Mode)
	}
	if last.Approval != "" {
		args = override(args.Drop(choosesApproval), approvalKey, last.Approval)
	}
	if last.Reviewer != "" {
		args = override(args, reviewerKey, last.Reviewer)
	}
	if len(l.Command) == 0 || last.Mode == fullAccess || l.SafeTools {
		return args, nil
	}
	// A wrapper that cannot be asked is left to do what it did before.
	if found, err := newInspector(l, args, ask).inspect(args); err == nil && found.sandbox == fullAccess {
		return nil, fmt.Errorf("%s gives Codex full access, which this session has given up; take the bypass out of it", l.Command[0])
	}
	return args, nil
}

// secure names a safe sandbox, and leaves approvals to a person unless the arguments give them to a model.
func secure(l agent.Launch, args agent.Args, ask agent.Asker) (agent.Args, error) {
	if !slices.ContainsFunc(args, choosesReviewer) {
		args = override(args, reviewerKey, personReviews)
	}
	return secureSandbox(l, args, ask)
}

// secureSandbox names the sandbox that Codex says it would have, or a safe one in place of none.
func secureSandbox(l agent.Launch, args agent.Args, ask agent.Asker) (agent.Args, error) {
	codex := newInspector(l, args, ask)
	own, err := codex.inspect(args)
	if err != nil {
		return nil, err
	}
	if own.sandbox == fullAccess {
		return replaceFullAccess(codex, args)
	}
	if slices.ContainsFunc(args, choosesSandbox) {
		return args, nil
	}
	stated := args.Set(sandboxFlags, own.sandbox)
	if l.Resume != "" { // The session would bring its own permissions.
		return stated, nil
	}
	// A permission profile of the user's can forbid more than a sandbox's name says.
	if named, err := codex.inspect(stated); err == nil && named.rules != own.rules {
		return args, nil
	}
	return stated, nil
}

// replaceFullAccess names the sandbox that the user has outside the project, if any.
func replaceFullAccess(codex inspector, args agent.Args) (agent.Args, error) {
	outside, err := codex.inspect(args.Set(folderFlags, "/"))
	if err != nil {
		return nil, err
	}
	args = args.Drop(choosesSandbox)
	if outside.sandbox != fullAccess {
		return args.Set(sandboxFlags, outside.sandbox), nil
	}
	args = args.Set(sandboxFlags, workspaceWrite)
	result, err := codex.inspect(args)
	if err == nil && result.sandbox == fullAccess {
		err = errors.New("it has full access even when told otherwise; take the bypass out of its wrapper")
	}
	return args, err
}
