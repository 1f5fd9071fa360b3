package main

import (
	"errors"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/text/duration"
	"github.com/hailmux/hailmux/internal/text/textfile"
)

// durationFlag is a flag that takes 90s, 5m or bare seconds.
type durationFlag time.Duration

func (d *durationFlag) Type() string { return "duration" }

func (d *durationFlag) String() string {
	if *d == 0 {
		return ""
	}
	return time.Duration(*d).String()
}

func (d *durationFlag) Set(text string) error {
	parsed, ok := duration.Parse(text)
	if !ok {
		return errors.New("want a duration such as 90s, 5m or 30")
	}
	*d = durationFlag(parsed)
	return nil
}

func timeoutFlag(cmd *cobra.Command) *time.Duration {
	timeout := new(time.Duration)
	cmd.Flags().Var((*durationFlag)(timeout), "timeout", "stop waiting after this long, with exit code 124")
	return timeout
}

func jsonFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print one JSON document")
}

// waitsAtQuestions reads the value of --on-question.
func waitsAtQuestions(value string) (bool, error) {
	if value != "fail" && value != "wait" {
		return false, usageError("--on-question takes fail or wait, not %q", value)
	}
	return value == "wait", nil
}

// textArg returns arg, or standard input if arg is "-".
func textArg(arg string) (string, error) {
	if arg != "-" {
		return arg, nil
	}
	text, err := textfile.Decode("standard input", os.Stdin, rpc.MaxRequest)
	if err != nil {
		return "", usageError("%v", err)
	}
	return string(text), nil
}

// checkEncoding refuses an argument that JSON, and so the server, would garble.
func checkEncoding(args []string) error {
	for _, arg := range args {
		if !utf8.ValidString(arg) {
			return usageError("the argument %.40q is not UTF-8 text; convert it, such as with iconv", arg)
		}
	}
	return nil
}

// splitAtDash returns the arguments before and after "--".
func splitAtDash(cmd *cobra.Command, args []string) (before, after []string) {
	dash := cmd.ArgsLenAtDash()
	if dash < 0 {
		return args, nil
	}
	return args[:dash], args[dash:]
}

// completeFlag completes a flag's value from a fixed list.
func completeFlag(cmd *cobra.Command, flag string, values ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

// completePane completes a first argument that is a pane.
func completePane(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return completePanes(cmd, args, typed)
}

// completePaneThen completes a pane, and after it one of the words.
func completePaneThen(words ...string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) == 1 {
			return words, cobra.ShellCompDirectiveNoFileComp
		}
		return completePane(cmd, args, typed)
	}
}

// completePanes completes any argument as a pane.
func completePanes(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	panes, _ := call(cmd, api.List, api.Nothing{}) // With no server, there is nothing to offer.
	var offers []string
	for _, p := range panes {
		for _, candidate := range []string{onHost(p.Host, p.Name), p.ID} {
			if strings.HasPrefix(candidate, typed) {
				offers = append(offers, cobra.CompletionWithDesc(candidate, string(p.State)))
			}
		}
	}
	return offers, cobra.ShellCompDirectiveNoFileComp
}

// onHost writes a pane's name or a session's id as an argument takes it.
func onHost(host api.NullString, name string) string {
	if host == "" {
		return name
	}
	return string(host) + ":" + name
}
