package input

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"
)

// pause stands for a silence longer than any patience.
const pause = ""

func decodeAll(reads ...string) []string {
	var d Decoder
	var names []string
	note := func(events []uv.Event) {
		for _, e := range events {
			switch v := e.(type) {
			case uv.KeyPressEvent:
				names = append(names, v.String())
			case uv.PasteEvent:
				names = append(names, "paste "+v.Content)
			case error:
				names = append(names, v.Error())
			default:
				names = append(names, strings.TrimPrefix(fmt.Sprintf("%T", v), "uv."))
			}
		}
	}
	for _, read := range reads {
		if read == pause {
			note(d.Expire())
		} else {
			note(d.Feed([]byte(read)))
		}
	}
	return names
}

func TestDecoding(t *testing.T) {
	for name, c := range map[string]struct{ reads, want []string }{
		"text":                      {[]string{"a終\r"}, []string{"a", "終", "enter"}},
		"Esc after a pause":         {[]string{"\x1b", pause, "j"}, []string{"esc", "j"}},
		"Esc then a bracket typed":  {[]string{"\x1b", pause, "[", "A"}, []string{"esc", "[", "A"}},
		"Alt chords":                {[]string{"\x1bb\x1b_\x1bP\x1b\r"}, []string{"alt+b", "alt+_", "alt+shift+p", "alt+enter"}},
		"Alt+[ then a letter":       {[]string{"\x1b[", pause, "x"}, []string{"alt+[", "x"}},
		"Alt+] alone":               {[]string{"\x1b]", pause, "1"}, []string{"alt+]", "1"}},
		"Esc before a mouse report": {[]string{"\x1b\x1b[<0;1;1M"}, []string{"esc", "MouseClickEvent"}},
		"kitty":                     {[]string{"\x1b[13;2u\x1b[27u"}, []string{"shift+enter", "esc"}},
		"other layouts":             {[]string{"\x1b[97::113;5u\x1b[1089::99;5u"}, []string{"ctrl+a", "ctrl+c"}},
		"modifyOtherKeys":           {[]string{"\x1b[27;5;106~"}, []string{"ctrl+j"}},
		"late rest":                 {[]string{"\x1b[1;", pause, "5A"}, []string{"ctrl+up"}},
		"late rest after Esc":       {[]string{"\x1b", pause, "[<64;3;4M"}, []string{"esc", "MouseWheelEvent"}},
		"late reply":                {[]string{"\x1b]11;rgb:00", pause, "00/0000/0000\x1b", pause, "\\x"}, []string{"BackgroundColorEvent", "x"}},
		"reply that lost its end":   {[]string{"\x1b]11;rgb:00\x03"}, []string{"ctrl+c"}},
		"invalid UTF-8":             {[]string{"\x9b\xffa"}, []string{"a"}},
		"paste holding keys":        {[]string{"\x1b[200~\x11d\x1b[A\xff\x1b[201~x"}, []string{"paste \x11d\x1b[A\xff", "x"}},
		"slow paste":                {[]string{"\x1b[200~a", pause, "b\x1b[201~"}, []string{"paste ab"}},
		"paste that never ends":     {[]string{"\x1b[200~a", pause, "\x03", "b"}, []string{"b"}},
	} {
		if got := decodeAll(c.reads...); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAnySplitGivesTheSameEvents(t *testing.T) {
	const stream = "a\x1b[1;5A終\x1bOP\x1b[200~x\x1b[20y\x1b[201~\x1b[<0;10;20M\x1b]10;rgb:ff/ff/ff\x1b\\\x1b[M !!\x1b[13;2u\x1bé"
	want := decodeAll(stream)
	for i := 1; i < len(stream); i++ {
		if got := decodeAll(stream[:i], stream[i:]); !slices.Equal(got, want) {
			t.Errorf("cut at %d: got %q, want %q", i, got, want)
		}
	}
}

func TestLargePastes(t *testing.T) {
	paste := func(size int) []string {
		chunk := strings.Repeat("y", 1<<16)
		reads := append([]string{"\x1b[200~"}, slices.Repeat([]string{chunk}, size/len(chunk))...)
		return decodeAll(append(reads, "\x1b[20", "1~z")...)
	}
	if got := paste(10 << 20); len(got) != 2 || got[0] != "paste "+strings.Repeat("y", 10<<20) {
		t.Errorf("10 MB did not arrive whole and once: %d events", len(got))
	}
	if got := paste(MaxPaste + 1<<16); !slices.Equal(got, []string{ErrPasteTooLarge.Error(), "z"}) {
		t.Errorf("past the limit: %.80q", got)
	}
}

func FuzzDecoder(f *testing.F) {
	f.Add("\x1b[1;5A\x1b]11;rgb:0/0/0\a\x1b[200~a\x1b[201~é\x1bP>|x\x1b\\", uint8(3))
	f.Fuzz(func(t *testing.T, stream string, step uint8) {
		var d Decoder
		for read := range slices.Chunk([]byte(stream), int(step)+1) {
			for _, e := range d.Feed(read) {
				if paste, ok := e.(uv.PasteEvent); ok && !strings.Contains(stream, paste.Content+pasteEnd) {
					t.Fatalf("a paste of %q was never sent", paste.Content)
				}
			}
		}
		// Whatever came before, the keyboard works again.
		d.Feed([]byte("\r\r\r\r" + pasteEnd))
		if events := d.Feed([]byte("k")); len(events) != 1 || events[0] != (uv.KeyPressEvent{Code: 'k', Text: "k"}) {
			t.Fatalf("a later key gave %v", events)
		}
	})
}
