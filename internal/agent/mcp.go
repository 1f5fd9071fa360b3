package agent

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
)

// MCPServer is a server that is started by Command or reached at URL.
// Args, Env and Headers may hold secrets, and never reach the agent's command line.
type MCPServer struct {
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
}

// writeMCPFile writes l.MCP in the mcpServers format that several agents read,
// and returns the file's path. It adds the servers of own, the value of the user's flag, if any.
func (l Launch) writeMCPFile(own string) (string, error) {
	type entry struct {
		Type string `json:"type"`
		MCPServer
	}
	var document struct {
		Servers map[string]any `json:"mcpServers"`
	}
	if own != "" {
		if err := json.Unmarshal(jsonOrFile(own, l.Cwd), &document); err != nil {
			return "", fmt.Errorf("the MCP config among its arguments is neither JSON nor a file of JSON: %w", err)
		}
	}
	entries := map[string]any{}
	for name, server := range l.MCP {
		transport := "stdio"
		if server.URL != "" {
			transport = "http"
		}
		entries[name] = entry{Type: transport, MCPServer: server}
	}
	maps.Copy(entries, document.Servers)
	path := filepath.Join(l.Dir, "mcp.json")
	return path, writeJSON(path, map[string]any{"mcpServers": entries})
}
