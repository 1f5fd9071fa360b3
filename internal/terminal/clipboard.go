package terminal

import (
	"context"
	"encoding/binary"
	"os"
	"os/exec"
	"strings"
	"time"
	"unicode/utf16"
)

const copyLimit = 3 * time.Second

// copyWithTool puts text on this machine's clipboard and returns the name of
// the program that took it, or "" if none did.
func copyWithTool(ctx context.Context, text string) string {
	// Over SSH this machine's own clipboard is not the person's.
	local := os.Getenv("SSH_CONNECTION") == ""
	x11 := os.Getenv("DISPLAY") != ""
	for _, tool := range []struct {
		usable bool
		argv   []string
		encode func(string) string
	}{
		{local, []string{"pbcopy"}, nil},
		{os.Getenv("WAYLAND_DISPLAY") != "", []string{"wl-copy"}, nil},
		{x11, []string{"xclip", "-selection", "clipboard"}, nil},
		{x11, []string{"xsel", "--clipboard", "--input"}, nil},
		{local, []string{"clip.exe"}, littleEndianUTF16},
	} {
		if !tool.usable {
			continue
		}
		input := text
		if tool.encode != nil {
			input = tool.encode(text)
		}
		if feed(ctx, tool.argv, input) == nil {
			return tool.argv[0]
		}
	}
	return ""
}

func feed(ctx context.Context, argv []string, input string) error {
	ctx, cancel := context.WithTimeout(ctx, copyLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Stdin, cmd.WaitDelay = strings.NewReader(input), copyLimit
	return cmd.Run()
}

func littleEndianUTF16(text string) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		encoded = binary.LittleEndian.AppendUint16(encoded, unit)
	}
	return string(encoded)
}
