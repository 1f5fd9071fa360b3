package agent

import (
	"fmt"
	"strings"
)

// Permissions says how an agent's permission mode is stated on its command line.
// The arguments that switch its checks off are [Syntax.Bypasses].
type Permissions struct {
	// Bypass is the mode that checks nothing.
	Bypass string
	// Strict are the modes that allow less than the usual safe one.
	Strict Names
	// Reported is true if the agent's hooks and screen name the mode in these
	// terms. Otherwise only its transcript does.
	Reported bool

	// Modes are offered to a person, with those that skip its checks last.
	Modes []Mode

	// Chooses reports whether an argument picks a mode.
	Chooses func(Arg) bool
	// State puts the mode of l.Last in place of any that the arguments pick.
	State func(l Launch, args Args, ask Asker) (Args, error)
	// Secure states a safe mode in arguments that hold no bypass, whatever the
	// agent's settings or the session say. Without it, SafeTools is refused.
	Secure func(l Launch, args Args, ask Asker) (Args, error)
	// Scale compares its modes with other agents'. Without it, no agent that has limits may open this one.
	Scale Scale
}

// IsBypass reports whether mode is the one that checks nothing.
func (p Permissions) IsBypass(mode string) bool { return mode != "" && mode == p.Bypass }

func (c *commandLine) allowsBypass() bool {
	program := c.agent.Program
	return c.Bypass || program.HasBypass(c.wrapper) || program.HasBypass(c.args)
}

// restoreMode gives a session the mode that it had last. A bypass needs more
// than that, since a transcript is no permission: the launch must allow it too.
func (c *commandLine) restoreMode() (err error) {
	permissions := c.agent.Program.Permissions
	if c.Last.Mode == "" || permissions.State == nil {
		return nil
	}
	if !permissions.IsBypass(c.Last.Mode) {
		c.wrapper = c.wrapper.Drop(c.isPlainlyABypass)
	} else if c.SafeTools || !c.allowsBypass() {
		return nil
	}
	c.Bypass = false
	c.args, err = permissions.State(c.Launch, c.args, c.ask)
	return err
}

// isPlainlyABypass is false for a short switch, which may be the wrapper's own, as in `npx -y`.
func (c *commandLine) isPlainlyABypass(arg Arg) bool {
	isShortSwitch := !strings.HasPrefix(arg.Flag, "--") && len(arg.Values) == 0
	return !isShortSwitch && c.agent.Program.HasBypass(Args{arg})
}

// secure takes every bypass out, and states a safe mode.
func (c *commandLine) secure() (err error) {
	program := c.agent.Program
	if program.Bypasses == nil || program.Permissions.Secure == nil {
		return fmt.Errorf("hailmux does not know how to keep the permission checks of %s on; --safe-tools cannot be used with it", c.agent.Name)
	}
	c.Bypass = false
	c.args = c.args.Drop(program.Bypasses)
	c.wrapper = c.wrapper.Drop(program.Bypasses)
	// One may remain within a word, such as the script of `sh -c`.
	for _, word := range c.wrapper.Words() {
		if program.HasBypass(program.parseWrapper(strings.Fields(word))) {
			return fmt.Errorf("the permission checks must stay on, but hailmux cannot take the bypass out of %q; use the profile's bypass_permissions instead; --safe-tools overrides that", word)
		}
	}
	if c.args, err = program.Permissions.Secure(c.Launch, c.args, c.ask); err != nil {
		return fmt.Errorf("%s cannot start with its permission checks on: %w; --safe-tools needs them", c.agent.Label, err)
	}
	return nil
}
