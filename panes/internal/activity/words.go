package activity

import (
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxCommand is how much of a command line is kept, in bytes. The shells send a little more, if there is more.
	maxCommand = 4000
	// leftOut stands for a secret, and for the rest of a long line.
	leftOut = "…"
)

// shown returns a command line as it may be stored, shown and sent, and whether that is all of it.
func shown(line string) (text string, isWhole bool) {
	line = strings.TrimRight(line, "\n")
	text = withoutSecrets(strings.Map(withoutControls, line))
	if len(line) > maxCommand {
		text = strings.ToValidUTF8(text[:min(len(text), maxCommand)], "") + leftOut
	}
	return text, text == line && !strings.ContainsRune(text, utf8.RuneError)
}

func withoutControls(r rune) rune {
	if unicode.IsControl(r) && r != '\n' && r != '\t' {
		return utf8.RuneError
	}
	return r
}

// asTyped writes a process's arguments as a command. One that the screen does not
// show is left out, since it came from a variable or a file and may be secret.
func asTyped(argv []string, screen string) string {
	if strings.Join(argv[1:], "") == "" { // A program may have made its whole title the first argument.
		argv = strings.Fields(argv[0])
	}
	var words []string
	for i, arg := range argv {
		isShown := strings.Contains(screen, arg) || filepath.IsAbs(arg) && strings.Contains(screen, filepath.Base(arg))
		if i == 0 || isShown {
			words = append(words, quote(arg))
		} else {
			words = append(words, leftOut)
		}
	}
	return strings.Join(words, " ")
}

// commandLine writes arguments as one line for a shell.
func commandLine(argv []string) string {
	words := make([]string, len(argv))
	for i, arg := range argv {
		words[i] = quote(arg)
	}
	return strings.Join(words, " ")
}

// quote makes one word of text. It keeps a backslash outside the quotes, since fish reads it inside them.
func quote(text string) string {
	isSpecial := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-+=.,/:@", r)
	}
	if text != "" && !strings.ContainsFunc(text, isSpecial) {
		return text
	}
	return "'" + strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`).Replace(text) + "'"
}
