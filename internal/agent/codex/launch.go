package codex

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
)

const (
	noDaemon   = "--no-daemon"
	bypassFlag = "--dangerously-bypass-approvals-and-sandbox"

	updateCheckKey = "check_for_update_on_startup"
	effortKey      = "model_reasoning_effort"
)

// compose passes everything as flags and overrides, so it writes no file.
func compose(a *agent.Agent, l agent.Launch, args agent.Args) (agent.Plan, error) {
	// Enter at the dialog that offers an update would install it.
	overrides := table{updateCheckKey: false}
	if l.Effort != "" {
		overrides[effortKey] = l.Effort
		args = args.Drop(func(arg agent.Arg) bool { return isOverrideOf(arg, effortKey) })
	}
	if l.Instructions != "" {
		overrides["developer_instructions"] = l.Instructions
	}
	servers, secrets, err := mcpOverrides(l.MCP)
	if err != nil {
		return agent.Plan{}, err
	}
	maps.Copy(overrides, servers)
	if l.Binary != "" && !slices.Contains(l.Without, hooksKey) {
		maps.Copy(overrides, hookOverrides(a, l, args))
		args = args.Drop(isHookOverride)
	}
	for _, key := range slices.Backward(sortedKeys(overrides)) {
		if !slices.Contains(l.Without, key) {
			args = args.Prepend("-c", key+"="+inlineTOML(overrides[key]))
		}
	}

	args = args.Set("--model -m", l.Model)
	if l.Bypass {
		args = args.DropFlags("-a --ask-for-approval -s --sandbox --approve-for-me")
		args = args.Prepend(bypassFlag)
	}
	// A shared daemon would run the session, and its hooks, outside the pane.
	mayAddNoDaemon := !args.Has(noDaemon) && !slices.Contains(l.Without, noDaemon)
	if mayAddNoDaemon && a.Program.Interactive(args.Words()) {
		args = args.Prepend(noDaemon)
	}

	plan := agent.Plan{Argv: withSession(l, args), Warnings: mcpWarnings(l, secrets)}
	for _, name := range sortedKeys(secrets) {
		plan.Env = append(plan.Env, name+"="+secrets[name])
	}
	return plan, nil
}

// withSession returns the command line, after the subcommand that continues a session if l names one.
func withSession(l agent.Launch, args agent.Args) []string {
	if l.Resume == "" {
		return args.Words()
	}
	subcommand := "resume"
	if l.Fork {
		subcommand = "fork"
	}
	// With a folder named, Codex does not ask which one to use.
	args = args.Set("--cd -C", l.Cwd)
	return append([]string{subcommand, l.Resume}, args.Words()...)
}

// mcpOverrides configures MCP servers. The overrides only name their secrets,
// whose values must go into Codex's environment.
func mcpOverrides(servers map[string]agent.MCPServer) (overrides table, secrets map[string]string, err error) {
	overrides = table{}
	secrets = map[string]string{}
	for i, name := range sortedKeys(servers) {
		if strings.Contains(name, ".") {
			return nil, nil, fmt.Errorf("an MCP server's name cannot hold a dot; rename %q", name)
		}
		server := servers[name]
		for variable, value := range server.Env {
			if other, taken := secrets[variable]; taken && other != value {
				return nil, nil, fmt.Errorf("its MCP servers share one environment, and two give %s different values; rename one", variable)
			}
			secrets[variable] = value
		}
		headers := table{}
		for j, header := range sortedKeys(server.Headers) {
			variable := fmt.Sprintf("HAILMUX_MCP_SECRET_%d_%d", i, j)
			headers[header] = variable
			secrets[variable] = server.Headers[header]
		}
		key := "mcp_servers." + name
		if server.URL != "" {
			overrides[key] = table{"url": server.URL, "env_http_headers": headers}
		} else {
			overrides[key] = table{"command": server.Command, "args": server.Args, "env_vars": sortedKeys(server.Env)}
		}
	}
	return overrides, secrets, nil
}

func mcpWarnings(l agent.Launch, secrets map[string]string) []string {
	var warnings []string
	for _, name := range sortedKeys(secrets) {
		if own := agent.EnvValue(l.Env, name); own != "" && own != secrets[name] {
			warnings = append(warnings, "Codex shares its environment with its MCP servers, so it gets the server's "+name+" in place of yours")
		}
	}
	if l.OnlyMCP {
		warnings = append(warnings, "Codex cannot leave out the MCP servers of its own config, so they load beside the profile's")
	}
	return warnings
}

// rejected finds the flag or the key of ours that an older Codex does not know.
func rejected(output string) string {
	// A narrow pane breaks lines anywhere, so the words are matched without their spaces.
	output = strings.Join(strings.Fields(output), "")
	if strings.Contains(output, "unexpectedargument'"+noDaemon+"'") {
		return noDaemon
	}
	_, rest, _ := strings.Cut(output, "unknownconfigurationfield`")
	key, _, _ := strings.Cut(rest, "`")
	if key == updateCheckKey || key == hooksKey || strings.HasPrefix(key, hookPrefix) {
		return key
	}
	return ""
}
