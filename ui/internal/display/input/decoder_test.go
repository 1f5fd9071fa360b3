package input

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	uv "github.com/charmbracelet/ultraviolet"

	"github.com/hailmux/hailmux/engine"
)

// pause stands for a silence longer than any timeout.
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
		"the same, with Num Lock":   {[]string{"\x1b[200~a", pause, "\x1b[99;133u", "b"}, []string{"b"}},
	} {
		if got := decodeAll(c.reads...); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAnySplitGivesTheSameEvents(t *testing.T) {
	const stream = "a\x1b[1;5A終\x1bOP\x1b[200~x\x1b[20y\x1b[201~\x1b[<0;10;20M\x1b]10;rgb:ff/ff/ff\x1b\\\x1b[M !!\x1b[13;2u\x1bé\x1b\x1b[A\x1b\x1b[3~"
	want := decodeAll(stream)
	for i := 1; i < len(stream); i++ {
		if got := decodeAll(stream[:i], stream[i:]); !slices.Equal(got, want) {
			t.Errorf("cut at %d: got %q, want %q", i, got, want)
		}
	}
}

// relay returns what a pane in the given modes gets for a terminal's bytes.
func relay(outer, modes string) string {
	var d Decoder
	var got strings.Builder
	pane := engine.New(2, 1, 0)
	_, _ = pane.Write([]byte(modes))
	pane.Connect(&got, nil)
	for _, event := range slices.Concat(slices.Clone(d.Feed([]byte(outer))), d.Expire()) {
		switch e := event.(type) {
		case uv.KeyPressEvent:
			_ = pane.Input(engine.Key(e))
		case Unknown:
			_ = pane.Input(engine.Text(e))
		}
	}
	return got.String()
}

func TestPlainKeysReachAPlainPaneUnchanged(t *testing.T) {
	keys := []string{"É", "\x1bÉ", "e\u0301", "👨‍🔬", "\x1bOP", "\x1b[Z", "\x1b[15~", "\x1b[99~", "\x1b[1;5X", "\x1bO2z"}
	for b := range rune(128) {
		if keys = append(keys, string(b)); b != '[' {
			keys = append(keys, "\x1b"+string(b))
		}
	}
	for mod := 2; mod <= 16; mod++ {
		for _, format := range []string{"1;%dA", "1;%dH", "1;%dP", "1;%dR", "3;%d~", "24;%d~"} {
			keys = append(keys, "\x1b["+fmt.Sprintf(format, mod))
		}
	}
	for _, key := range keys {
		if got := relay(key, ""); got != key {
			t.Errorf("%q arrived as %q", key, got)
		}
	}
}

func TestKeysAreTranslatedForThePane(t *testing.T) {
	const kitty, keypad = "\x1b[>1u", "\x1b="
	for _, c := range []struct{ name, outer, modes, want string }{
		{"the Linux console's F1 and F5", "\x1b[[A\x1b[[E", "", "\x1bOP\x1b[15~"},
		{"Alt+Delete is no Esc", "\x1b\x1b[3~", kitty, "\x1b[3;3~"},
		{"Alt+* on a German layout", "\x1b[43:42:93;4u", "", "\x1b*"},
		{"Ctrl+C on a Russian layout", "\x1b[1089::99;5u\x1b[27;5;1089~\x1b[1089;5u", "", "\x03\x03\x03"},
		{"Enter is never guessed", "\x1b[27;5;1100~\x1b[27;5;1086~", "", "ьо"},
		{"Russian text stays Russian", "да\x1b[1089::99u\x1b[1089:1057:99;2u\x1b[1089::99;3u", "", "дасС\x1bс"},
		{"an input method's text", "你好，ｃ한글", kitty, "你好，ｃ한글"},
		{"Super+Left", "\x1b[1;9D", kitty, "\x1b[1;9D"},
		{"Menu and Mute", "\x1b[57363u\x1b[57440u", kitty, "\x1b[57363u\x1b[57440u"},
		{"the application keypad", "\x1bOp\x1bOy\x1bOl\x1bOk\x1bOM", keypad, "\x1bOp\x1bOy\x1bOl\x1bOk\x1bOM"},
		{"the numeric keypad", "\x1bOp\x1bOy\x1bOl\x1bOk\x1bOM", "", "09,+\r"},
		{"a keypad that stays numeric", "\x1b[57400u\x1b[57414u", keypad, "1\r"},
		{"replies are no keys", "\x1b[0n\x1b[?1;2;3z\x1b[1;1 z", "", ""},
	} {
		if got := relay(c.outer, c.modes); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestALoneEscWaitsLongOnlyWhereItIsNoKey(t *testing.T) {
	for reply, want := range map[string]time.Duration{"": escapeTimeout, "\x1b[?0u": escapeTimeout, "\x1b[?5u": kittyTimeout} {
		var d Decoder
		if d.Feed([]byte(reply + "\x1b")); d.Timeout() != want {
			t.Errorf("after %q Esc waits %v, want %v", reply, d.Timeout(), want)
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
	if got := paste(maxPaste + 1<<16); !slices.Equal(got, []string{errPasteTooLarge.Error(), "z"}) {
		t.Errorf("past the limit: %.80q", got)
	}
}

func FuzzDecoder(f *testing.F) {
	f.Add("\x1b[1;5A\x1b]11;rgb:0/0/0\a\x1b[200~a\x1b[201~é\x1bP>|x\x1b\\", uint8(3))
	f.Add("\x1b[43:42:93;4u\x1b[[A\x1b\x1b[3~\x1b[99~\x1b[1;9R\x1b[?5u\x1bO2z", uint8(1))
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
