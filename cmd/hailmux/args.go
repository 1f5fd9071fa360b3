package main

import (
	"errors"
	"io"
	"os"
	"strconv"
	"time"

	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/spf13/cobra"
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
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	parsed, err := time.ParseDuration(text)
	if err != nil || parsed < 0 {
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
