package activity

import (
	"regexp"
	"strings"

	"github.com/hailmux/hailmux/internal/text/lazy"
)

// secretValue does not begin with $, which only says where a secret is. Its last quote may have been cut off.
const secretValue = `(?:"[^"$][^"]*"?|'[^']+'?|[^\s"'$&;|][^\s"'&;|]*)`

// secretName is the name of a variable, a flag or a field that holds a secret.
const secretName = `[\w-]*(?:key|token|secret|passw(?:or)?d|passphrase|pass|pwd|credentials?)`

// In each of these, the first group leads up to a secret, and a second follows it.
var (
	typedSecret = lazy.Regexp(`(?i)(` +
		`\b` + secretName + `(?:_\w*)?=` + // API_KEY=, --password=, ?token=
		`|\s--` + secretName + `\s+` + // --token
		`|\bset(?:env)?\s+(?:-\S+\s+)*` + secretName + `(?:_\w*)?\s+` + // fish, or a tool's config
		`|\b(?:bearer|authorization: *\w+)\s+` + // a header
		`|\b` + secretName + `"?: +|"` + secretName + `":` + // another header, or JSON
		`|\s(?:-u|--user)\s+[^\s:]+:` + // curl
		`|\b(?:mysql\w*|mariadb)\s.*\s-p|\b(?:sshpass|login\b.*)\s+-p\s*` +
		`)` + secretValue)
	// printedVariable is stricter, since a compiler's "unexpected token: x" must stay as it is.
	printedVariable = lazy.Regexp(`(\b[A-Z0-9_]*(?:KEY|TOKEN|SECRET|PASSWORD)=|\b[Aa]uthorization: *\w+ +)[^\s$]\S*`)
	passwordInURL   = lazy.Regexp(`(://[^\s/:@]*:)[^\s/@$][^\s/@]*(@)`)
	knownToken      = lazy.Regexp(`(^|[^\w-])(?:sk-|gh[opsu]_|github_pat_|glpat-|xox[abp]-|AKIA|eyJ)[\w.-]{16,}`)
)

// HasSecret reports whether a command's words seem to hold a secret.
func HasSecret(words []string) bool {
	line := " " + strings.Join(words, " ")
	return withoutSecrets(line) != line
}

// withoutSecrets is for a command line.
func withoutSecrets(line string) string {
	return leaveOut(line, typedSecret(), passwordInURL(), knownToken())
}

// withoutPrintedSecrets is for output.
func withoutPrintedSecrets(output string) string {
	return leaveOut(output, printedVariable(), passwordInURL(), knownToken())
}

func leaveOut(text string, secrets ...*regexp.Regexp) string {
	for _, secret := range secrets {
		text = secret.ReplaceAllString(text, "${1}"+leftOut+"${2}")
	}
	return text
}
