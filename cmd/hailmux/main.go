// Hailmux is a terminal multiplexer for people who run several coding agents.
//
// This package is flags and printing. Each command has a file that adds it to
// the tree in root.go; output.go turns results and errors into text and exit
// codes, and connect.go reaches the server.
package main

import (
	"os"

	"github.com/hailmux/hailmux/internal/agent/builtin"
)

// agents is what this package hands to every other that needs to know them.
var agents = builtin.Agents()

func main() {
	if len(os.Args) > 1 && os.Args[1] == "hook" {
		hook(os.Args[2:])
		return
	}
	os.Exit(execute(os.Args[1:]))
}
