package codex

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/text/jsonshape"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

// configFlags are the flags that change what Codex's config comes to.
const configFlags = "-c --config -p --profile --enable --disable --add-dir " +
	folderFlags + " " + sandboxFlags + " " + bypassFlags + " " + reviewFlag

var (
	sandboxNotice = lazy.Regexp("`sandbox_mode` is `([a-z-]+)`")
	fileRules     = lazy.Regexp(`(?s)<filesystem>.*</filesystem>`)
)

// inspector asks Codex what its config comes to. It has many layers, and only Codex knows them all.
type inspector struct {
	ask agent.Asker
	// added goes with every question.
	added agent.Args
}

// inspection is what Codex would tell its model.
type inspection struct {
	sandbox      string
	rules        string // the permissions in full
	instructions string // the user's own
}

func newInspector(l agent.Launch, args agent.Args, ask agent.Asker) inspector {
	i := inspector{ask: ask}
	i.added = override(i.added, "include_permissions_instructions", true)
	if l.Trusted != "" { // The project's config will count once the dialog is accepted.
		i.added = override(i.added, "projects", table{l.Trusted: table{"trust_level": "trusted"}})
	}
	// A question would start the MCP servers. If they cannot be listed, it only takes longer.
	if off, err := i.serversOff(args); err == nil && len(off) > 0 {
		i.added = override(i.added, serversKey, off)
	}
	return i
}

// run asks with a subcommand that prints a list in JSON.
func (i inspector) run(args agent.Args, subcommand ...string) (list gjson.Result, err error) {
	output, err := i.ask(slices.Concat(onlyFlags(args, configFlags).Words(), i.added.Words(), subcommand)...)
	if err == nil {
		list, err = findList(string(output))
	}
	if err != nil {
		return list, fmt.Errorf("cannot learn its settings from `codex %s`: %w", strings.Join(subcommand, " "), err)
	}
	return list, nil
}

// findList passes over the lines that a wrapper may print before the list.
func findList(output string) (gjson.Result, error) {
	_, items, found := strings.Cut("\n"+output, "\n[\n")
	if !found && strings.HasSuffix(strings.TrimSpace(output), "[]") {
		return gjson.Result{}, nil
	}
	if !found {
		return gjson.Result{}, errors.New("it printed no list")
	}
	list := "[" + items
	if err := jsonshape.Check([]byte(list)); err != nil {
		return gjson.Result{}, err
	}
	return gjson.Parse(list), nil
}

// serversOff returns a value for the table of MCP servers that disables every one.
func (i inspector) serversOff(args agent.Args) (table, error) {
	servers, err := i.run(args, "mcp", "list", "--json")
	off := table{}
	for _, server := range servers.Array() {
		// An entry needs a transport, and a plugin's server has none in the config.
		entry := table{"enabled": false, "command": "false"}
		if server.Get("transport.url").Exists() {
			entry = table{"enabled": false, "url": "http://disabled.invalid"}
		}
		off[server.Get("name").Str] = entry
	}
	return off, err
}

// serverURL returns the url of an MCP server, or "" if there is none or Codex does not say.
func (i inspector) serverURL(args agent.Args, name string) string {
	servers, _ := i.run(args, "mcp", "list", "--json")
	for _, server := range servers.Array() {
		if server.Get("name").Str == name {
			return server.Get("transport.url").Str
		}
	}
	return ""
}

func (i inspector) inspect(args agent.Args) (found inspection, err error) {
	messages, err := i.run(args, "debug", "prompt-input")
	if err != nil {
		return found, err
	}
	for _, message := range messages.Array() {
		found.read(message)
	}
	if found.sandbox == "" {
		return found, errors.New("cannot learn its settings from `codex debug prompt-input`: it names no sandbox")
	}
	return found, nil
}

// read goes by the kinds that Codex gives to a message's parts, since their text may be anybody's.
func (found *inspection) read(message gjson.Result) {
	kinds := message.Get("internal_chat_message_metadata_passthrough.content_item_kinds").Array()
	for n, part := range message.Get("content").Array() {
		text := part.Get("text").Str
		kind := kindByText(message.Get("role").Str, text)
		if n < len(kinds) {
			kind = kinds[n].Str
		}
		switch kind {
		case "generic.developer_instructions":
			found.instructions = text
		case "permissions.instructions":
			found.rules += text
			if notice := sandboxNotice().FindStringSubmatch(text); notice != nil {
				found.sandbox = notice[1]
			}
		case "environments.environment_context":
			found.rules += fileRules().FindString(text)
		}
	}
}

// kindByText is for an older Codex, which names no kinds but puts all of its own text in tags.
func kindByText(role, text string) string {
	switch {
	case role == "developer" && strings.HasPrefix(text, "<permissions instructions>"):
		return "permissions.instructions"
	case role == "developer" && !strings.HasPrefix(text, "<"):
		return "generic.developer_instructions"
	case strings.HasPrefix(text, "<environment_context>"):
		return "environments.environment_context"
	}
	return ""
}
