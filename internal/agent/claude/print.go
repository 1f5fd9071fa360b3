package claude

import "github.com/hailmux/hailmux/internal/agent"

// Print uses stream-json.
func (Adapter) Print(l agent.Launch, p agent.Print) agent.Launch { return agent.PrintStreamJSON(l, p) }

// ReadPrinted reads a line of stream-json.
func (Adapter) ReadPrinted(line string) agent.Printed { return agent.ReadStreamJSON(line) }
