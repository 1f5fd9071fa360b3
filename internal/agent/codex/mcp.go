package codex

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
)

const (
	serversKey   = "mcp_servers"
	secretPrefix = "HAILMUX_MCP_SECRET_"
)

var secretName = agent.Pattern(`(?i)key|token|secret|pass|auth|sig|credential`)

// mcpOverrides configures MCP servers. The overrides only name the variables
// that hold their arguments, environments and headers, which must go into Codex's environment.
func mcpOverrides(servers map[string]agent.MCPServer) (overrides table, secrets map[string]string, err error) {
	overrides = table{}
	secrets = map[string]string{}
	for i, name := range sortedKeys(servers) {
		if strings.Contains(name, ".") {
			return nil, nil, fmt.Errorf("an MCP server's name cannot hold a dot; rename %q", name)
		}
		server := servers[name]
		if holdsSecret(server.URL) {
			return nil, nil, fmt.Errorf("the url of MCP server %q holds a secret, which every user could read on its command line; "+
				"move the secret into the server's headers, or the server into Codex's own config", name)
		}
		prefix := fmt.Sprintf("%s%d_", secretPrefix, i)
		entry := commandEntry
		if server.URL != "" {
			entry = urlEntry
		}
		overrides[serversKey+"."+name] = entry(server, prefix, secrets)
	}
	for variable := range secrets { // The commands that the model runs have no use for them.
		overrides["shell_environment_policy.set."+variable] = ""
	}
	return overrides, secrets, nil
}

func holdsSecret(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false // Codex reports it.
	}
	for parameter := range parsed.Query() {
		if secretName().MatchString(parameter) {
			return true
		}
	}
	return parsed.User != nil
}

func urlEntry(server agent.MCPServer, prefix string, secrets map[string]string) table {
	headers := table{}
	for i, header := range sortedKeys(server.Headers) {
		variable := fmt.Sprint(prefix, i)
		headers[header] = variable
		secrets[variable] = server.Headers[header]
	}
	return table{"url": server.URL, "env_http_headers": headers}
}

// commandEntry starts a server through sh, with a script that only names
// variables. So its environment is its own, and no value is ever read as shell code.
func commandEntry(server agent.MCPServer, prefix string, secrets map[string]string) table {
	var variables []string
	hide := func(value string) (reference string) {
		variable := fmt.Sprint(prefix, len(variables))
		variables = append(variables, variable)
		secrets[variable] = value
		return `"$` + variable + `"`
	}
	var script strings.Builder
	for _, name := range sortedKeys(server.Env) {
		script.WriteString("export " + hide(name+"="+server.Env[name]) + "; ")
	}
	script.WriteString("exec " + hide(server.Command))
	for _, arg := range server.Args {
		script.WriteString(" " + hide(arg))
	}
	return table{"command": "/bin/sh", "args": []string{"-c", script.String()}, "env_vars": variables}
}
