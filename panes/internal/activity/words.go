package activity

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const (
	// maxCommand is how much of a command line is kept, in bytes. The shells send a little more, if there is more.
	maxCommand = 4000
	// leftOut stands for a secret, and for the rest of a long line.
	leftOut = "…"
)

// secrets matches a secret in a command line. Its first group is what leads up to the secret.
var secrets = sync.OnceValue(func() *regexp.Regexp {
	const (
		name  = `[\w-]*(?:key|token|secret|passw(?:or)?d|passphrase|pass|pwd|credentials?)`
		value = `(?:"[^"$]+"|'[^']+'|[^\s"'$&;|][^\s"'&;|]*)` // One that begins with $ only says where the secret is.
	)
	leads := []string{
		`\b` + name + `(?:_\w*)?=`,            // API_KEY=, --password=, ?token=
		`\s--` + name + `\s+`,                 // --token
		`\b(?:bearer|authorization: *\w+)\s+`, // a header
		`\b` + name + `"?: +`,                 // another header, or JSON
		`\s(?:-u|--user)\s+[^\s:]+:`,          // curl
		`\b(?:mysql\w*|mariadb)\s.*\s-p|\bsshpass\s+-p\s*`,
	}
	return regexp.MustCompile(`(?i)(` + strings.Join(leads, "|") + `)` + value)
})

// passwordInURL is like secrets, with what follows the secret in its second group.
var passwordInURL = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(://[^\s/:@]*:)[^\s/@$][^\s/@]*(@)`) })

// knownToken matches the tokens of some services by their look.
var knownToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:sk-|gh[opsu]_|github_pat_|glpat-|xox[abp]-|AKIA|eyJ)[\w.-]{16,}`)
})

// shown returns a command line as it may be stored, shown and sent, and whether that is all of it.
func shown(line string) (text string, isWhole bool) {
	line = strings.TrimRight(line, "\n")
	text = line
	if len(text) > maxCommand {
		text = strings.ToValidUTF8(text[:maxCommand], "") + leftOut
	}
	text = strings.Map(withoutControls, text)
	text = secrets().ReplaceAllString(text, "${1}"+leftOut)
	text = passwordInURL().ReplaceAllString(text, "${1}"+leftOut+"${2}")
	text = knownToken().ReplaceAllString(text, leftOut)
	return text, text == line && !strings.ContainsRune(text, utf8.RuneError)
}

func withoutControls(r rune) rune {
	if unicode.IsControl(r) && r != '\n' && r != '\t' {
		return utf8.RuneError
	}
	return r
}

// Join writes arguments as one line for a shell.
func Join(argv []string) string {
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
