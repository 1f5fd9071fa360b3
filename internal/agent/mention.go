package agent

import (
	"path/filepath"
	"strings"

	"github.com/hailmux/hailmux/internal/sys/truepath"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

const (
	// mentionStart matches the sign of a word such as @name, with the character before it.
	mentionStart = `(^|[\s[:^ascii:]])@`
	// ImageSuffix matches the end of an image's name, with any quote and spaces after it.
	ImageSuffix = `\.(?i:png|jpe?g|gif|webp)['"]?[ \t]*`
	// AfterImagePath keeps an agent from taking the pasted path before it for an image to attach.
	AfterImagePath = " " + SolidBlank
)

var (
	mentionSign  = lazy.Regexp(mentionStart)
	wholeMention = lazy.Regexp(mentionStart + `("[^"\n]+"|\S+)`)

	trailingPunctuation = lazy.Regexp(`\W+$`)
)

// EscapeFileMentions is [Keys.Escape] for an agent that attaches the file which a word such as @name names.
func EscapeFileMentions(text string) string { return mentionSign().ReplaceAllString(text, `$1\@`) }

// KeepInside escapes the words of a prompt that would load a file from outside
// the agent's folder. The agent can still read it, through its permission checks.
func (k Keys) KeepInside(text, folder string) string {
	if !k.LoadsMentions {
		return text
	}
	return wholeMention().ReplaceAllStringFunc(text, func(mention string) string {
		_, name, _ := strings.Cut(mention, "@")
		for _, file := range filesMeantBy(name) {
			if !isInside(file, folder) {
				return EscapeFileMentions(mention)
			}
		}
		return mention
	})
}

// filesMeantBy lists what an agent may make of the name in a mention. It can drop
// the quotes, the punctuation that follows in the sentence, and a place such as #L10.
func filesMeantBy(name string) []string {
	unquoted := strings.Trim(name, `"`)
	withoutPunctuation := trailingPunctuation().ReplaceAllString(unquoted, "")
	withoutPlace, _, _ := strings.Cut(unquoted, "#")
	return []string{unquoted, withoutPunctuation, withoutPlace}
}

func isInside(name, folder string) bool {
	if strings.HasPrefix(name, "~") {
		return false
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(folder, name)
	}
	return truepath.Within(truepath.Of(name), truepath.Of(folder))
}
