package agent

import (
	"slices"
	"strings"
)

// Names is a set of flags or subcommands, with spaces between them.
type Names string

// Has reports whether name is in the set.
func (n Names) Has(name string) bool {
	for member := range strings.FieldsSeq(string(n)) {
		if member == name {
			return true
		}
	}
	return false
}

func (n Names) first() string {
	first, _, _ := strings.Cut(string(n), " ")
	return first
}

// Arg is a flag with its values or, with no Flag, one other word.
type Arg struct {
	Flag   string
	Values []string
	words  []string // as they were given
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

func (a Arg) isOperand() bool { return a.Flag == "" || a.Flag == endOfFlags }

// Args is a parsed command line. Its methods leave it unchanged.
type Args []Arg

// Has reports whether any of the flags is given.
func (args Args) Has(flags Names) bool {
	return slices.ContainsFunc(args, func(arg Arg) bool { return arg.Is(flags) })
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
		if arg.isOperand() {
			words = append(words, arg.Values...)
		}
	}
	return words
}

// subcommand is the first word that belongs to no flag, or "". What follows "--" is never one.
func (args Args) subcommand() string {
	for _, arg := range args {
		if arg.Flag == "" {
			return arg.Value()
		}
	}
	return ""
}

// Drop returns the arguments for which unwanted is false.
func (args Args) Drop(unwanted func(Arg) bool) Args {
	return slices.DeleteFunc(slices.Clone(args), unwanted)
}

// DropFlags returns the arguments without any use of the flags.
func (args Args) DropFlags(flags Names) Args {
	return args.Drop(func(arg Arg) bool { return arg.Is(flags) })
}

// Set puts the first of the flags before the arguments, with a value, in place
// of any use of them. An empty value changes nothing.
func (args Args) Set(flags Names, value string) Args {
	if value == "" {
		return args
	}
	if flag, joined := strings.CutSuffix(flags.first(), "="); joined {
		return args.DropFlags(flags).prependJoined(flag, value)
	}
	return args.DropFlags(flags).Prepend(flags.first(), value)
}

// Prepend puts a flag and its values before the arguments.
func (args Args) Prepend(flag string, values ...string) Args {
	arg := Arg{Flag: flag, Values: values, words: append([]string{flag}, values...)}
	return append(Args{arg}, args...)
}

// prependJoined puts flag=value before the arguments. In that form, a flag that
// takes several values cannot swallow a prompt.
func (args Args) prependJoined(flag, value string) Args {
	arg := Arg{Flag: flag, Values: []string{value}, words: []string{flag + "=" + value}}
	return append(Args{arg}, args...)
}

// Words is the command line again.
func (args Args) Words() []string {
	var words []string
	for _, arg := range args {
		words = append(words, arg.words...)
	}
	return words
}
