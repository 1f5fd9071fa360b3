package main

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/imagefile"
)

// imageFlag holds the files that --image has named.
type imageFlag []string

func (f *imageFlag) addTo(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar((*[]string)(f), "image", nil, "attach this PNG, JPEG, GIF or WebP `file` to the prompt; may be repeated")
	_ = cmd.MarkFlagFilename("image", "png", "jpg", "jpeg", "gif", "webp")
}

func (f *imageFlag) read() ([]api.Image, error) { return imagefile.Read(*f) }

func stdinFlag(cmd *cobra.Command, appends *bool) {
	cmd.Flags().BoolVar(appends, "stdin", false, "append standard input to the prompt")
}

// promptArg is [textArg] for a prompt, which may have standard input after a blank line.
func promptArg(arg string, appendsStdin bool) (string, error) {
	switch {
	case !appendsStdin:
		return textArg(arg)
	case arg == "-":
		return "", usageError("standard input is either the prompt (-) or appended to it (--stdin), not both")
	case output.IsTerminal(os.Stdin):
		return "", usageError("--stdin needs a pipe or a file, and standard input is the terminal")
	}
	input, err := textArg("-")
	if err != nil || strings.TrimSpace(input) == "" {
		return arg, err
	}
	if arg == "" {
		return input, nil
	}
	return arg + "\n\n" + input, nil
}
