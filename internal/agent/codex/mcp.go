package codex

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

const (
	serversKey   = "mcp_servers"
	secretPrefix = "HAILMUX_MCP_SECRET_"
)

// usualPath matches the paths that many servers share. No other can be told from a secret.
var usualPath = lazy.Regexp(`^(/(api|http|mcp|rpc|sse|stream|v\d{1,2}))*/?$`)

// chooseServers is [mcpOverrides] for a launch, which may also switch the user's other servers off.
func chooseServers(l agent.Launch, args agent.Args, ask agent.Asker) (overrides table, secrets map[string]string, err error) {
	codex := inspector{ask: ask}
	overrides, secrets, err = mcpOverrides(l.MCP, func(server string) string { return codex.serverURL(args, server) })
	if err != nil || !l.OnlyMCP {
		return overrides, secrets, err
	}

	others, err := codex.serversOff(args)
	if err != nil {
		return nil, nil, fmt.Errorf("mcp_only must name your other servers: %w", err)
	}
	for name := range l.MCP {
		delete(others, name)
	}
	overrides[serversKey] = others
	return overrides, secrets, nil
}

// mcpOverrides configures MCP servers. The overrides only name the variables
// that hold their arguments, environments and headers, which must go into Codex's environment.
// OwnURL returns the url that Codex's own config has for a server.
func mcpOverrides(servers map[string]agent.MCPServer, ownURL func(server string) string) (overrides table, secrets map[string]string, err error) {
	overrides = table{}
	secrets = map[string]string{}
	for i, name := range sortedKeys(servers) {
		if strings.Contains(name, ".") {
			return nil, nil, fmt.Errorf("an MCP server's name cannot hold a dot; rename %q", name)
		}
		server := servers[name]
		prefix := fmt.Sprintf("%s%d_", secretPrefix, i)
		var entry table
		switch {
		case server.URL == "":
			entry = commandEntry(server, prefix, secrets)
		case isPublic(server.URL):
			entry = headersEntry(server, prefix, secrets)
			entry["url"] = server.URL
		case ownURL(name) == server.URL: // Codex merges the entry with its own.
			entry = headersEntry(server, prefix, secrets)
		default:
			return nil, nil, fmt.Errorf("the url of MCP server %[1]q may hold a secret, which every user could read on Codex's command line; "+
				"give Codex the same url with `codex mcp add %[1]s --url URL`", name)
		}
		overrides[serversKey+"."+name] = entry
	}
	for variable := range secrets { // The commands that the model runs have no use for them.
		overrides["shell_environment_policy.set."+variable] = ""
	}
	return overrides, secrets, nil
}

// isPublic reports whether an address is no more than a host and a usual path.
func isPublic(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || strings.ContainsAny(address, "@?#") {
		return false
	}
	return usualPath().MatchString(parsed.EscapedPath())
}

func headersEntry(server agent.MCPServer, prefix string, secrets map[string]string) table {
	headers := table{}
	for i, header := range sortedKeys(server.Headers) {
		variable := fmt.Sprint(prefix, i)
		headers[header] = variable
		secrets[variable] = server.Headers[header]
	}
	return table{"env_http_headers": headers}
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
