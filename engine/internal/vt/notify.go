package vt

import (
	"encoding/base64"
	"strings"
)

// A partialNotification is what has come so far of one that is sent in parts.
type partialNotification struct {
	id, title, text string
}

func (e *Emulator) notify(title, text string) {
	if title != "" || text != "" {
		e.emit(Event{Kind: Notification, Title: clean(title, maxTitle), Text: clean(text, maxMessage)})
	}
}

// notifyInParts is kitty's OSC 99. Of its payloads, only the title and the body count.
func (e *Emulator) notifyInParts(arg string) {
	metadata, payload, _ := strings.Cut(arg, ";")
	fields := map[string]string{}
	for field := range strings.SplitSeq(metadata, ":") {
		key, value, _ := strings.Cut(field, "=")
		fields[key] = value
	}
	if fields["e"] == "1" {
		decoded, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(payload, "=")) // What is valid of it shows.
		payload = strings.ReplaceAll(string(decoded), "\n", " ")
	}
	n := &e.notification
	if n.id != fields["i"] {
		*n = partialNotification{id: fields["i"]}
	}
	switch fields["p"] {
	case "", "title":
		n.title = clean(n.title+payload, maxTitle)
	case "body":
		n.text = clean(n.text+payload, maxMessage)
	}
	if fields["d"] != "0" {
		e.notify(n.title, n.text)
		*n = partialNotification{}
	}
}
