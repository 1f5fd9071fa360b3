package activity

import (
	"net/url"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Mark is a shell's word that a command begins, or that it is back at its prompt.
// The start-up files in package launch send them, as the body of OSC 7788:
//
//	SECRET;SERIAL;start;FOLDER;LINE
//	SECRET;SERIAL;again;FOLDER;LINE
//	SECRET;SERIAL;end;CODE
//
// The folder and the line have percent escapes. No program that the shell
// starts is given the secret, so their output cannot pass for a mark, and the
// serial keeps a recording of the pane from doing so.
//
// Bash knows a line only by its history. If that has gained no entry, the line
// was a repeat or is private, and "again" sends the last entry that there is.
type Mark struct {
	Serial int
	// End is nil if a command begins.
	End *Ending

	dir     string
	line    string
	isGuess bool
}

// readMark returns false for anything but a mark with that secret.
func readMark(body, secret string) (m Mark, ok bool) {
	const withEnd, withStart = 4, 5
	fields := strings.SplitN(body, ";", withStart)
	if secret == "" || len(fields) < withEnd || fields[0] != secret {
		return m, false
	}
	var err error
	if m.Serial, err = strconv.Atoi(fields[1]); err != nil {
		return m, false
	}
	if fields[2] == "end" {
		code, err := strconv.Atoi(fields[3])
		m.End = &Ending{Code: &code}
		return m, err == nil
	}
	if len(fields) < withStart {
		return m, false
	}
	m.isGuess = fields[2] == "again"
	m.dir, _ = url.PathUnescape(fields[3]) // What cannot be read is empty, and so not known.
	m.line, _ = url.PathUnescape(fields[4])
	return m, true
}

// command leaves out a line that begins with a space, which is how one is kept out of a shell's history.
func (m Mark) command() Command {
	if m.line == "" || m.line[0] == ' ' || m.isGuess {
		return Command{Dir: m.dir, Private: true}
	}
	text, isWhole := shown(m.line)
	return Command{Text: text, Dir: m.dir, Exact: isWhole}
}

// isEchoOf reports whether some output ends with a prompt, and then exactly that line.
func isEchoOf(output, line string) bool {
	before, found := strings.CutSuffix(output, strings.TrimRight(line, " "))
	prompt := before[strings.LastIndexByte(before, '\n')+1:]
	// Two spaces after a prompt's sign begin a private line, whatever that goes on with.
	for part := range strings.SplitAfterSeq(prompt, "  ") {
		if strings.HasSuffix(part, "  ") && endsLikeAPrompt(strings.TrimSuffix(part, "  ")) {
			return false
		}
	}
	return found && endsLikeAPrompt(strings.TrimSuffix(prompt, " "))
}

func endsLikeAPrompt(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return strings.ContainsRune("$#%>", last) || text != "" && last > unicode.MaxASCII && unicode.IsSymbol(last)
}
