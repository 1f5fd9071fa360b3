package codebuddy

import (
	"path/filepath"
	"strings"
	"unicode"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// printMode names images in the prompt. With JSON for its input, CodeBuddy
// would ask its caller for each permission, and wait for ever.
func printMode() agent.PrintMode {
	mode := agent.StreamJSON()
	launch := mode.Launch
	mode.Launch = func(l agent.Launch, p agent.Print) agent.Launch {
		p.Images = nil
		return launch(l, p)
	}
	mode.WithImages = mentionImages
	return mode
}

func mentionImages(prompt string, images []agent.PrintImage) (string, error) {
	lines := []string{prompt, ""}
	for _, image := range images {
		if strings.ContainsFunc(image.File, unicode.IsSpace) {
			return "", api.Errorf(api.CodeUsage, "CodeBuddy cannot read an image from %s, since that path has a space", filepath.Dir(image.File))
		}
		lines = append(lines, "@"+image.File)
	}
	return strings.Join(lines, "\n"), nil
}
