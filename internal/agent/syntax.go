package agent

import (
	"slices"
	"strings"
)

// endOfFlags is parsed as a flag whose values are all that follows.
const endOfFlags = "--"

// Syntax is enough of an agent's command line to tell flags, their values and a prompt apart.
type Syntax struct {
	Switches Names // flags with no value
	Valued   Names // flags with one value
	Optional Names // flags with at most one value
	Variadic Names // flags that take every word up to the next flag

	Session  Names // flags that choose or create the session
	Resuming Names // flags and subcommands that take up an earlier session
	Prompt   Names // flags that take a first prompt
	Headless Names // flags and subcommands that mean no conversation in this terminal

	PaneOnly  Names // flags that print mode rejects
	PrintOnly Names // flags that only print mode takes

	// Bypasses reports whether an argument switches permission checks off.
	// Without it, a launch with SafeTools is refused.
	Bypasses func(Arg) bool
}

// Parse groups words into arguments.
func (s Syntax) Parse(words []string) Args {
	var args Args
	for len(words) > 0 {
		arg := s.parseFirst(words)
		args = append(args, arg)
		words = words[len(arg.words):]
	}
	return args
}

// parseWrapper is Parse for a wrapper's words, where the agent's own flags may follow a "--".
func (s Syntax) parseWrapper(words []string) Args {
	end := slices.Index(words, endOfFlags) + 1
	if end == 0 {
		return s.Parse(words)
	}
	return slices.Concat(s.Parse(words[:end]), s.parseWrapper(words[end:]))
}

func (s Syntax) parseFirst(words []string) Arg {
	word := words[0]
	if word == endOfFlags {
		return Arg{Flag: word, Values: words[1:], words: words}
	}
	if !isFlag(word) {
		return Arg{Values: words[:1], words: words[:1]}
	}
	// A short flag may run into its value, as in -mVALUE or -m=VALUE.
	if short, rest := word[:2], word[2:]; rest != "" && s.Valued.Has(short) {
		return Arg{Flag: short, Values: []string{strings.TrimPrefix(rest, "=")}, words: words[:1]}
	}
	if flag, value, joined := strings.Cut(word, "="); joined {
		return Arg{Flag: flag, Values: []string{value}, words: words[:1]}
	}
	end := 1 + s.countValues(word, words[1:])
	return Arg{Flag: word, Values: words[1:end], words: words[:end]}
}

// countValues returns how many of the following words belong to flag.
func (s Syntax) countValues(flag string, following []string) int {
	beforeNextFlag := slices.IndexFunc(following, isFlag)
	if beforeNextFlag < 0 {
		beforeNextFlag = len(following)
	}
	switch {
	case s.Valued.Has(flag):
		return min(1, len(following))
	case s.Variadic.Has(flag):
		return beforeNextFlag
	case s.Optional.Has(flag):
		return min(1, beforeNextFlag)
	case s.Switches.Has(flag), beforeNextFlag == 0:
		return 0
	}
	// The flag is newer than this table. One word is taken for its value, and a
	// sentence for the prompt.
	if strings.ContainsAny(following[0], " \n") {
		return 0
	}
	return 1
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

// Interactive reports whether the agent, run with these words, holds a conversation in its terminal.
func (s Syntax) Interactive(words []string) bool {
	args := s.Parse(words)
	return !args.Has(s.Headless) && !s.Headless.Has(args.subcommand())
}

// Resumes reports whether the agent, run with these words, takes up an earlier session.
func (s Syntax) Resumes(words []string) bool {
	args := s.Parse(words)
	return args.Has(s.Resuming) || s.Resuming.Has(args.subcommand())
}

// Kept returns the words to give again when the session is resumed:
// all but a first prompt and whatever chose the session.
func (s Syntax) Kept(words []string) []string {
	return s.Parse(words).Drop(Arg.isOperand).DropFlags(s.Session).DropFlags(s.Prompt).Words()
}

// HasBypass reports whether any of the arguments switches permission checks off.
func (s Syntax) HasBypass(args Args) bool {
	return s.Bypasses != nil && slices.ContainsFunc(args, s.Bypasses)
}
