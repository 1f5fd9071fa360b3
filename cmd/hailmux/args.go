package main

import (
	"errors"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/text/duration"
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

// textArg returns arg, or standard input if arg is "-".
func textArg(arg string) (string, error) {
	if arg != "-" {
		return arg, nil
	}
	text, err := io.ReadAll(io.LimitReader(os.Stdin, rpc.MaxRequest+1))
	if len(text) > rpc.MaxRequest {
		return "", usageError("standard input may be at most %d MiB", rpc.MaxRequest>>20)
	}
	return string(text), err
}

func jsonFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print one JSON document")
}
