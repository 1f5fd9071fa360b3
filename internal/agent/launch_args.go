package agent

import (
	"slices"
	"strings"
)

// Names is a set of flags or subcommands, with spaces between them.
type Names string

// Has reports whether name is in the set.
func (n Names) Has(name string) bool { return slices.Contains(strings.Fields(string(n)), name) }

// Syntax is enough of an agent's command line to tell flags, their values and a prompt apart.
type Syntax struct {
	Switches Names // flags with no value
	Valued   Names // flags with one value
	Optional Names // flags with at most one value
	Variadic Names // flags that take every word up to the next flag

	Session  Names // flags that choose or create the session
	Headless Names // flags and subcommands that mean no conversation in this terminal

	Bypasses func(Arg) bool // whether the argument switches permission checks off
}

// IsBypass reports whether the argument switches permission checks off.
func (s Syntax) IsBypass(arg Arg) bool { return s.Bypasses != nil && s.Bypasses(arg) }

// Arg is a flag with its values or, with no Flag, one other word.
type Arg struct {
	Flag   string
	Values []string
	words  []string // as given
}

// Is reports whether the argument is one of these flags.
func (a Arg) Is(flags Names) bool { return flags.Has(a.Flag) }

// Value is the argument's first value, or "".
func (a Arg) Value() string {
	if len(a.Values) == 0 {
		return ""
	}
	return a.Values[0]
}

// Args is a parsed command line.
type Args []Arg

// Parse groups words into arguments. "--" is a flag whose values are all that follows.
func (s Syntax) Parse(words []string) Args {
	var args Args
	for len(words) > 0 {
		arg := s.first(words)
		args, words = append(args, arg), words[len(arg.words):]
	}
	return args
}

// parseWrapper is Parse for a wrapper's words, where the agent's own flags follow a "--".
func (s Syntax) parseWrapper(words []string) Args {
	i := slices.Index(words, "--")
	if i < 0 {
		return s.Parse(words)
	}
	return slices.Concat(s.Parse(words[:i+1]), s.parseWrapper(words[i+1:]))
}

func (s Syntax) first(words []string) Arg {
	word := words[0]
	switch {
	case word == "--":
		return Arg{word, words[1:], words}
	case !isFlag(word):
		return Arg{"", words[:1], words[:1]}
	case len(word) > 2 && s.Valued.Has(word[:2]):
		return Arg{word[:2], []string{strings.TrimPrefix(word[2:], "=")}, words[:1]}
	}
	if flag, value, ok := strings.Cut(word, "="); ok {
		return Arg{flag, []string{value}, words[:1]}
	}
	end := 1 + s.arity(word, words[1:])
	return Arg{word, words[1:end], words[:end]}
}

// arity is how many of the following words belong to flag.
func (s Syntax) arity(flag string, rest []string) int {
	free := slices.IndexFunc(rest, isFlag)
	if free < 0 {
		free = len(rest)
	}
	switch {
	case s.Valued.Has(flag):
		return min(1, len(rest))
	case s.Variadic.Has(flag):
		return free
	case s.Optional.Has(flag):
		return min(1, free)
	case s.Switches.Has(flag), free == 0, strings.ContainsAny(rest[0], " \n"):
		return 0 // after a flag newer than this table, a sentence is taken for the prompt
	}
	return 1
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

// Interactive reports whether the agent, run with these words, holds a conversation in its terminal.
func (s Syntax) Interactive(words []string) bool {
	args := s.Parse(words)
	return !args.Has(s.Headless) && (isFlag(args.Subcommand()) || !s.Headless.Has(args.Subcommand()))
}

// Kept returns the words to give again when the session is resumed:
// all but a first prompt and whatever chose the session.
func (s Syntax) Kept(words []string) []string {
	return s.Parse(words).Drop(func(a Arg) bool { return a.Flag == "" || a.Flag == "--" || a.Is(s.Session) }).Words()
}

// Has reports whether any of the flags is given.
func (args Args) Has(flags Names) bool {
	return slices.ContainsFunc(args, func(a Arg) bool { return a.Is(flags) })
}

// Subcommand is the first word that belongs to no flag, or "".
func (args Args) Subcommand() string {
	if i := slices.IndexFunc(args, func(a Arg) bool { return a.Flag == "" }); i >= 0 {
		return args[i].Value()
	}
	return ""
}

// Drop returns the arguments for which unwanted is false.
func (args Args) Drop(unwanted func(Arg) bool) Args {
	return slices.DeleteFunc(slices.Clone(args), unwanted)
}

// Set puts flag and value first, in place of any use of flag or its aliases.
// An empty value changes nothing.
func (args Args) Set(flags Names, value string) Args {
	if value == "" {
		return args
	}
	flag, _, _ := strings.Cut(string(flags), " ")
	return args.Drop(func(a Arg) bool { return a.Is(flags) }).Prepend(flag, value)
}

// Prepend puts a flag and its values first.
func (args Args) Prepend(flag string, values ...string) Args {
	return slices.Concat(Args{{flag, values, slices.Concat([]string{flag}, values)}}, args)
}

// Attach puts flag=value first: in that form a variadic flag cannot swallow a prompt.
func (args Args) Attach(flag, value string) Args {
	return slices.Concat(Args{{flag, []string{value}, []string{flag + "=" + value}}}, args)
}

// Words is the command line again.
func (args Args) Words() []string {
	var words []string
	for _, a := range args {
		words = append(words, a.words...)
	}
	return words
}

// CommonFlags adds l's settings under the flag names that several agents share.
func (l Launch) CommonFlags(args Args) (Args, error) {
	if len(l.MCP) > 0 {
		path, err := l.MCPFile()
		if err != nil {
			return nil, err
		}
		args = args.Attach("--mcp-config", path)
	}
	if l.OnlyMCP && !args.Has("--strict-mcp-config") {
		args = args.Prepend("--strict-mcp-config")
	}
	if l.Bypass {
		args = args.Prepend("--dangerously-skip-permissions")
	}
	if l.Resume != "" && l.Fork {
		args = args.Prepend("--fork-session")
	}
	if i := slices.IndexFunc(args, func(a Arg) bool { return a.Is("--append-system-prompt") }); i >= 0 && l.Instructions != "" {
		l.Instructions += "\n\n" + args[i].Value()
	}
	return args.Set("--append-system-prompt", l.Instructions).
		Set("--effort", l.Effort).Set("--model", l.Model).Set("--resume", l.Resume), nil
}

// Last returns the value of the last use of any of the flags, or "".
func (args Args) Last(flags Names) string {
	for _, arg := range slices.Backward(args) {
		if arg.Is(flags) {
			return arg.Value()
		}
	}
	return ""
}

// Operands returns the words that belong to no flag.
func (args Args) Operands() []string {
	var words []string
	for _, arg := range args {
		if arg.Flag == "" || arg.Flag == "--" {
			words = append(words, arg.Values...)
		}
	}
	return words
}
