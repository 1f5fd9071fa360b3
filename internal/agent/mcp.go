package agent

import "path/filepath"

// MCPServer is a server that is started by Command or reached at URL.
// Env and Headers may hold secrets, and never reach an argument list.
type MCPServer struct {
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
}

// writeMCPFile writes l.MCP in the mcpServers format that several agents read,
// and returns the file's path.
func (l Launch) writeMCPFile() (string, error) {
	type entry struct {
		Type string `json:"type"`
		MCPServer
	}
	entries := map[string]entry{}
	for name, server := range l.MCP {
		transport := "stdio"
		if server.URL != "" {
			transport = "http"
		}
		entries[name] = entry{Type: transport, MCPServer: server}
	}
	path := filepath.Join(l.Dir, "mcp.json")
	return path, writeJSON(path, map[string]any{"mcpServers": entries})
}
