package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
)

// confirm asks at the terminal. Any answer but yes is an error with the refusal as its text.
func confirm(ctx context.Context, question, refusal string) error {
	fmt.Fprint(os.Stderr, question, " [y/N] ")
	answered := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // The end of the input is a no.
		answered <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case answer := <-answered:
		if answer != "y" && answer != "yes" {
			return api.Errorf(api.CodeRefused, "%s", refusal)
		}
		return nil
	}
}

// canAsk reports whether a person would see what is written to a stream, and could answer.
func canAsk(shownOn *os.File) bool { return output.IsTerminal(os.Stdin) && output.IsTerminal(shownOn) }
