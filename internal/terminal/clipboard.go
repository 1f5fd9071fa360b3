package terminal

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// clipboardToolTimeout is how long a tool may take before the next is tried.
const clipboardToolTimeout = 3 * time.Second

// A clipboardTool is a program that copies its standard input.
type clipboardTool struct {
	argv  []string
	utf16 bool // it reads UTF-16 with a byte order mark
}

// clipboardTools lists those that could reach the person's clipboard, best first.
func clipboardTools() []clipboardTool {
	// Over SSH this machine's own clipboard is not the person's.
	local := os.Getenv("SSH_CONNECTION") == ""
	var tools []clipboardTool
	if local {
		tools = append(tools, clipboardTool{argv: []string{"pbcopy"}})
	}
	if os.Getenv("WAYLAND_DISPLAY") != "" {
		tools = append(tools, clipboardTool{argv: []string{"wl-copy"}})
	}
	if os.Getenv("DISPLAY") != "" {
		tools = append(tools, clipboardTool{argv: []string{"xclip", "-selection", "clipboard"}})
		tools = append(tools, clipboardTool{argv: []string{"xsel", "--clipboard", "--input"}})
	}
	if local {
		tools = append(tools, clipboardTool{argv: []string{"clip.exe"}, utf16: true})
	}
	// By default tmux ignores OSC 52 from a pane, but it sends its own buffers on in that way.
	if os.Getenv("TMUX") != "" && InTmux(os.Environ()) {
		tools = append(tools, clipboardTool{argv: []string{"tmux", "load-buffer", "-w", "-"}})
	}
	return tools
}

// copyWithTool puts text on this machine's clipboard and returns the name of
// the program that took it, or "" if none did.
func copyWithTool(ctx context.Context, text string) string {
	for _, tool := range clipboardTools() {
		if err := tool.copy(ctx, text); err == nil {
			return tool.argv[0]
		}
	}
	return ""
}

func (t clipboardTool) copy(ctx context.Context, text string) error {
	ctx, cancel := context.WithTimeout(ctx, clipboardToolTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, t.argv[0], t.argv[1:]...)
	cmd.WaitDelay = clipboardToolTimeout
	cmd.Stdin = strings.NewReader(text)
	if t.utf16 {
		cmd.Stdin = transform.NewReader(cmd.Stdin, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder())
	}
	return cmd.Run()
}
