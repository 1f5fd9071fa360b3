package definition

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

func (f *file) fillProgram(p *agent.Program) {
	p.Commands = f.Command
	p.Install = string(f.Install)
	p.Models = f.Models
	p.Efforts = f.Efforts
	p.Syntax = f.Flags.syntax()
	p.Wiring = agent.Wiring{Args: f.Hooks.Args, Env: f.Hooks.Env, Files: f.Hooks.Files}
	p.Flags = agent.Flags{
		Model:        f.Flags.Model.names(),
		KeepsModel:   bool(f.Flags.KeepsModel),
		Effort:       f.Flags.Effort.names(),
		Prompt:       f.Flags.Prompt.names(),
		Resume:       f.Flags.Resume.names(),
		SessionID:    f.Flags.SessionID.names(),
		Fork:         f.Flags.Fork.names(),
		ForkFrom:     f.Flags.ForkFrom.names(),
		Instructions: f.Flags.Instructions.names(),
		Bypass:       flags(f.Flags.Bypass).names(),
	}
}

func (t flagsTable) syntax() agent.Syntax {
	resuming := slices.Concat(t.Resume, t.Fork, t.ForkFrom, t.Session)
	syntax := agent.Syntax{
		Switches: slices.Concat(t.Switches, t.Fork, flags(t.Bypass)).names(),
		Valued:   slices.Concat(t.Model, t.Effort, t.Prompt, t.SessionID, t.ForkFrom, t.Instructions).names(),
		Optional: t.Resume.names(),
		Session:  slices.Concat(resuming, t.SessionID).names(),
		Resuming: resuming.names(),
		Prompt:   t.Prompt.names(),
		Headless: slices.Concat(flags(t.Headless), flags{"--help", "--version"}).names(),
	}
	if len(t.Bypass) > 0 {
		syntax.Bypasses = func(arg agent.Arg) bool {
			return slices.Contains(t.Bypass, arg.Flag) || slices.Contains(t.Bypass, arg.Flag+"="+arg.Value())
		}
	}
	return syntax
}

// sessionOnCommandLine is [agent.Signals.Session] for an agent that is told its session's id.
func sessionOnCommandLine(p agent.Program) func(string, int) (string, string) {
	return func(_ string, pid int) (id, transcript string) {
		args := p.Parse(proc.Args(pid))
		if args.Has(p.Flags.Fork) {
			return "", ""
		}
		return cmp.Or(args.Last(p.Flags.SessionID), args.Last(p.Flags.Resume)), ""
	}
}

func (f *file) fillKeys(k *agent.Keys) {
	k.Submit = string(f.Keys.Submit)
	k.SubmitPrompt = string(f.Keys.SubmitPrompt)
	k.PasteSettle = time.Duration(f.Keys.PastePause)
	k.Interrupt = string(f.Keys.Interrupt)
	k.InterruptPause = time.Duration(f.Keys.KeyPause)
	k.ClearLine = string(f.Keys.ClearLine)
	k.PasteNotes = f.Keys.PasteNotes
	k.Quit = f.Keys.Quit
	k.Pastes = f.Keys.pastes
	if k.Escape == nil {
		k.Escape = agent.EscapeFileMentions
	}
	k.LettersChoose = true // Nobody can say that no letter approves.
	k.BoxHides = !f.Box.Top.isSet() && !f.Box.Bottom.isSet()
	k.MayNotBracket = true
	k.WhyNoPrompts = f.whyNoPrompts()
}

func (k keysTable) pastes(text string, command bool) []string {
	if command && slices.Contains(k.MenuCommands, text) { // A blank after it would close the menu.
		return []string{text}
	}
	if !command {
		text = k.disarm(text)
	}
	return []string{agent.WithFinalSpace(text)}
}

// disarm keeps a prompt from being taken for a command.
func (k keysTable) disarm(prompt string) string {
	if slices.Contains(k.Quit, strings.TrimSpace(prompt)) {
		return agent.SolidBlank + prompt
	}
	signs := strings.ReplaceAll(string(k.CommandSigns), " ", "")
	return agent.Disarm(prompt, signs, agent.SolidBlank)
}

// whyNoPrompts says what keeps the definition from telling a dialog from the input box, if anything.
func (f *file) whyNoPrompts() string {
	switch {
	case !f.Box.isSet():
		return "its definition does not describe its input box"
	case !f.Dialog.hasPatterns() && !bool(f.Dialog.None):
		return "its definition does not describe its dialogs"
	}
	return ""
}
