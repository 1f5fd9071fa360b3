package vt

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	stringTerminator = "\x1b\\"

	maxTitle   = 1 << 10
	maxTitles  = 10
	maxMessage = 4 << 10
)

// command runs an OSC. A reply to it ends as it did, with end.
func (e *Emulator) command(body, end string) {
	number, arg, _ := strings.Cut(body, ";")
	switch number {
	case "0", "2":
		e.setTitle(clean(arg, maxTitle))
	case "4":
		e.reportPalette(arg, end)
	case "8":
		e.setLink(arg)
	case "9":
		// A number first makes it one of ConEmu's commands, such as progress.
		first, rest, _ := strings.Cut(arg, ";")
		if n, err := strconv.Atoi(first); err != nil || n < 1 || n > 12 {
			e.notify("", arg)
		} else if state, _, _ := strings.Cut(rest, ";"); n == 4 && len(state) == 1 {
			e.emit(Event{Kind: Progress, Text: clean(state, 1)})
		}
	case "10", "11", "12":
		e.reportColors(10+int(number[1]-'0'), arg, end)
	case "52":
		e.setClipboard(arg)
	case "99":
		e.notifyInParts(arg)
	case "777":
		if message, ok := strings.CutPrefix(arg, "notify;"); ok {
			title, text, _ := strings.Cut(message, ";")
			e.notify(title, text)
		}
	case "7501":
		if arg == "?" {
			e.reply("\x1b]7501;?" + stringTerminator)
		} else {
			e.emit(Event{Kind: Status, Text: clean(arg, maxString)})
		}
	case "7788":
		e.emit(Event{Kind: Mark, Text: clean(arg, maxString)})
	}
}

// clean returns valid UTF-8 without control codes, of at most limit bytes.
func clean(text string, limit int) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return -1
		}
		return r
	}, text)
	if len(text) > limit {
		return strings.Clone(strings.ToValidUTF8(text[:limit], ""))
	}
	return text
}

func (e *Emulator) setTitle(title string) {
	if title != e.title {
		e.title = title
		e.emit(Event{Kind: Title, Text: title})
	}
}

// windowOperation is XTWINOPS. Nothing that moves the window or reports its
// title is obeyed: a pane has no window, and the report would type text.
func (e *Emulator) windowOperation(operation int) {
	const (
		reportSize = 18
		pushTitle  = 22
		popTitle   = 23
	)
	switch operation {
	case reportSize:
		e.reply("\x1b[8;%d;%dt", e.rows, e.cols)
	case pushTitle:
		e.titles = append(e.titles, e.title)
		if len(e.titles) > maxTitles {
			e.titles = slices.Delete(e.titles, 0, 1)
		}
	case popTitle:
		if last := len(e.titles) - 1; last >= 0 {
			e.setTitle(e.titles[last])
			e.titles = e.titles[:last]
		}
	}
}

func (e *Emulator) setLink(arg string) {
	if e.table.NeedsSweep() {
		e.sweep()
	}
	_, target, _ := strings.Cut(arg, ";")
	e.pen = e.table.WithLink(e.pen, asciiURL(clean(target, maxString)))
}

// asciiURL escapes the bytes beyond ASCII: some terminals take 0x9c for the
// end of a link even inside a character, and would print or run the rest.
func asciiURL(target string) string {
	out := make([]byte, 0, len(target))
	for _, b := range []byte(target) {
		if b < utf8.RuneSelf {
			out = append(out, b)
		} else {
			out = fmt.Appendf(out, "%%%02X", b)
		}
	}
	return string(out)
}

// setClipboard takes text to copy. A request to read gets no answer.
func (e *Emulator) setClipboard(arg string) {
	targets, data, _ := strings.Cut(arg, ";")
	// Editors set the primary selection to whatever is highlighted, which is no
	// request to copy. A program that names no target, as tmux does, means the clipboard.
	if targets != "" && !strings.Contains(targets, "c") {
		return
	}
	text, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(data, "="))
	if err == nil && len(text) > 0 {
		e.emit(Event{Kind: Clipboard, Text: string(text)})
	}
}
