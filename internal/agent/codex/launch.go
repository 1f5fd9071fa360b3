package codex

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
)

const (
	noDaemon    = "--no-daemon"
	updateCheck = "check_for_update_on_startup"
	fullAccess  = "danger-full-access"
)

// program describes the codex command.
func program() agent.Program {
	return agent.Program{
		Commands: []string{"codex"},
		Install:  "npm install -g @openai/codex",
		Models:   []string{"gpt-6.3-astra", "gpt-6.2-sol", "gpt-6.1-terra", "gpt-6-luna", "gpt-5.5"},
		Efforts:  []string{"low", "medium", "high", "xhigh", "max", "ultra"},
		DryRun:   []string{"features", "list"},
		Identity: []string{
			"CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_TOOL_CALL_ID", "CODEX_CI", "CODEX_VERSION",
			"CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "OSC7577_TOKEN",
		},
		Guard:    guard,
		Compose:  compose,
		Rejected: rejected,
		Syntax: agent.Syntax{
			Switches: `--all --approve-for-me --cloud --dangerously-bypass-approvals-and-sandbox --dangerously-bypass-hook-trust
				-h --help --last --no-alt-screen --no-daemon --oss --search --strict-config -V --version --worktree --yolo`,
			Valued: `-a --ask-for-approval --add-dir -c --config -C --cd --disable --enable --env --local-provider -m --model
				-p --profile --remote --remote-auth-token-env -s --sandbox`,
			Variadic: `-i --image`,
			Session:  `--all --last -i --image -C --cd --worktree`,
			Headless: `-h --help -V --version --remote --cloud agents exec e review login logout mcp mcp-server plugin app-server
				remote-control completion update doctor sandbox debug queue archive unarchive delete migrate-rollouts
				migrate-nfs-db exec-server features help`,
			Bypasses: bypasses,
		},
	}
}

func bypasses(a agent.Arg) bool {
	if key, value := override(a); key == "sandbox_mode" {
		return value == fullAccess
	}
	return a.Is("--dangerously-bypass-approvals-and-sandbox --yolo") || a.Is("-s --sandbox") && a.Value() == fullAccess
}

// compose passes everything as flags and configuration overrides, so no file is written.
func compose(a *agent.Agent, l agent.Launch, args agent.Args) (agent.Plan, error) {
	var plan agent.Plan
	config := map[string]any{updateCheck: false} // Enter at that dialog would install
	if l.Effort != "" {
		config["model_reasoning_effort"] = l.Effort
		args = args.Drop(func(arg agent.Arg) bool { key, _ := override(arg); return key == "model_reasoning_effort" })
	}
	if l.Instructions != "" {
		config["developer_instructions"] = l.Instructions
	}
	if err := addServers(config, &plan, l); err != nil {
		return plan, err
	}
	if l.Binary != "" && !slices.Contains(l.Without, "hooks") {
		args = addHooks(a, config, l, args)
	}
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(config))) {
		if !slices.Contains(l.Without, key) {
			args = args.Prepend("-c", key+"="+inline(config[key]))
		}
	}
	args = args.Set("--model -m", l.Model)
	if l.Bypass {
		args = args.Drop(func(arg agent.Arg) bool { return arg.Is("-a --ask-for-approval -s --sandbox --approve-for-me") }).
			Prepend("--dangerously-bypass-approvals-and-sandbox")
	}
	// A shared daemon would run the session, and its hooks, outside the pane.
	if !args.Has(noDaemon) && !slices.Contains(l.Without, noDaemon) && a.Program.Interactive(args.Words()) {
		args = args.Prepend(noDaemon)
	}
	plan.Argv = resuming(l, args)
	return plan, nil
}

func resuming(l agent.Launch, args agent.Args) []string {
	if l.Resume == "" {
		return args.Words()
	}
	verb := "resume"
	if l.Fork {
		verb = "fork"
	}
	// With a folder named, Codex does not ask which one to use.
	return slices.Concat([]string{verb, l.Resume}, args.Set("--cd -C", l.Cwd).Words())
}

// addServers configures l's MCP servers. Their secrets go by name, with the values in the environment.
func addServers(config map[string]any, plan *agent.Plan, l agent.Launch) error {
	secrets := map[string]string{}
	for i, name := range slices.Sorted(maps.Keys(l.MCP)) {
		server := l.MCP[name]
		if strings.Contains(name, ".") {
			return fmt.Errorf("an MCP server's name cannot hold a dot; rename %q", name)
		}
		for key, value := range server.Env {
			if other, ok := secrets[key]; ok && other != value {
				return fmt.Errorf("its MCP servers share one environment, and two give %s different values; rename one", key)
			}
			secrets[key] = value
		}
		headers := map[string]any{}
		for j, header := range slices.Sorted(maps.Keys(server.Headers)) {
			key := fmt.Sprintf("HAILMUX_MCP_SECRET_%d_%d", i, j)
			headers[header], secrets[key] = key, server.Headers[header]
		}
		table := map[string]any{"command": server.Command, "args": server.Args, "env_vars": slices.Sorted(maps.Keys(server.Env))}
		if server.URL != "" {
			table = map[string]any{"url": server.URL, "env_http_headers": headers}
		}
		config["mcp_servers."+name] = table
	}
	for _, key := range slices.Sorted(maps.Keys(secrets)) {
		if own := agent.EnvValue(l.Env, key); own != "" && own != secrets[key] {
			plan.Warnings = append(plan.Warnings, "Codex shares its environment with its MCP servers, so it gets the server's "+key+" in place of yours")
		}
		plan.Env = append(plan.Env, key+"="+secrets[key])
	}
	if l.OnlyMCP {
		plan.Warnings = append(plan.Warnings, "Codex cannot leave out the MCP servers of its own config, so they load beside the profile's")
	}
	return nil
}

// rejected finds the flag or configuration key that an older Codex does not know.
func rejected(output string) string {
	output = strings.Join(strings.Fields(output), "") // a narrow pane breaks lines anywhere
	if strings.Contains(output, "unexpectedargument'"+noDaemon+"'") {
		return noDaemon
	}
	_, rest, _ := strings.Cut(output, "unknownconfigurationfield`")
	key, _, _ := strings.Cut(rest, "`")
	if key == updateCheck || key == "hooks" || strings.HasPrefix(key, "hooks.") {
		return key
	}
	return ""
}
