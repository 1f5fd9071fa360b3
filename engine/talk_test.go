package engine

import (
	"encoding/base64"
	"errors"
	"image/color"
	"slices"
	"strings"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"
)

func TestReplies(t *testing.T) {
	for output, want := range map[string]string{
		"\x1b]7501;?\a\x1b[c":               "\x1b]7501;?\x1b\\\x1b[?62;22;52c",
		"\x1b[>c\x1b[5n":                    "\x1b[>1;10;0c\x1b[0n",
		"\x1b[>q":                           "\x1bP>|hailmux\x1b\\",
		"\nabcdefghij\x1b[6n":               "\x1b[2;10R",
		"\x1b[2;4r\x1b[?6h\n\x1b[?6n":       "\x1b[?2;1R",
		"\x1b[18t\x1b[21t\x1b[16t":          "\x1b[8;5;10t",
		"\x1b[?2026$p\x1b[?2027$p":          "\x1b[?2026;2$y\x1b[?2027;3$y",
		"\x1b[?1016$p\x1b[8$p\x1b[?0$p":     "\x1b[?1016;0$y\x1b[8;0$y\x1b[?0;0$y",
		"\x1b[?1007$p\x1b[4h\x1b[4$p":       "\x1b[?1007;1$y\x1b[4;1$y",
		"\x1b[?1002h\x1b[?1002$p":           "\x1b[?1002;1$y",
		"\x1b[?1002h\x1b[?1000$p":           "\x1b[?1000;2$y",
		"\x1b[>1u\x1b[>7u\x1b[<u\x1b[?u":    "\x1b[?1u",
		"\x1b[=5u\x1b[=1;3u\x1b[?u":         "\x1b[?4u",
		"\x1b[=5u\x1b[<9u\x1b[?u":           "\x1b[?0u",
		"\x1b[>5u\x1b[?1049h\x1b[?u":        "\x1b[?0u",
		"\x1b[>4;2m\x1b[?4m":                "\x1b[>4;2m",
		"\x1b[4:3;31m\x1bP$qm\x1b\\":        "\x1bP1$r0;4:3;31m\x1b\\",
		"\x1bP$qrm -rf\x1b\\":               "\x1bP0$r\x1b\\",
		"\x1b]10;?;?\x1b\\":                 "\x1b]10;rgb:e5e5/e5e5/e5e5\x1b\\\x1b]11;rgb:0000/0000/0000\x1b\\",
		"\x1b]11;#fff\a\x1b]11;?\a":         "\x1b]11;rgb:0000/0000/0000\a",
		"\x1b]4;196;?\a":                    "\x1b]4;196;rgb:ffff/0000/0000\a",
		"\x1b]52;c;aGk=\a\x1b]52;c;?\a\x05": "",
	} {
		term := written(10, 5)
		replies := sent(term)
		write(term, output)
		equal(t, replies.String(), want)
	}
}

func TestRepliesHaveTheOuterColours(t *testing.T) {
	term := written(10, 5, "\x1b[?2031h")
	replies := sent(term)
	light := Colors{Background: color.White, Palette: [16]color.Color{1: color.RGBA{R: 0x12, A: 0xff}}}
	term.SetColors(light)
	term.SetColors(light)
	write(term, "\x1b]11;?\a\x1b]4;1;?\a")
	equal(t, replies.String(), "\x1b[?997;2n\x1b]11;rgb:ffff/ffff/ffff\a\x1b]4;1;rgb:1212/0000/0000\a")
}

func TestEvents(t *testing.T) {
	big := strings.Repeat("x", 1<<20)
	for output, want := range map[string][]Event{
		"\x1b]0;a;b\u009b\x01\a\x1b]2;a;b\a":                                 {{Kind: EventTitle, Text: "a;b"}},
		"\x1b[22t\x1b]2;vim\a\x1b[23t":                                       {{Kind: EventTitle, Text: "vim"}, {Kind: EventTitle}},
		"\x1b]7501;state=idle:app=x\x1b\\":                                   {{Kind: EventStatus, Text: "state=idle:app=x"}},
		"\a\a\a":                                                             {{Kind: EventBell}},
		"\x1b]9;done\a\x1b]9;4;1;50\a":                                       {{Kind: EventNotification, Text: "done"}, {Kind: EventProgress, Text: "1"}},
		"\x1b]777;notify;Build;ok; all\a":                                    {{Kind: EventNotification, Title: "Build", Text: "ok; all"}},
		"\x1b]99;;built\a\x1b]99;p=?;\a":                                     {{Kind: EventNotification, Title: "built"}},
		"\x1b]99;i=1:d=0;A\a\x1b]99;i=1:p=body:e=1;Yhs=\a":                   {{Kind: EventNotification, Title: "A", Text: "b"}},
		"\x1b]7788;s;1;end;0\a":                                              {{Kind: EventMark, Text: "s;1;end;0"}},
		"\x1b]7;file:///a%1bb\a\x1b]52;c;!\a":                                nil,
		"\x1b]52;p;aGk=\a\x1b]52;s0;aGk=\a":                                  nil,
		"\x1b]52;pc;YQ==\a\x1b]52;;Yg==\a":                                   {{Kind: EventClipboard, Text: "a"}, {Kind: EventClipboard, Text: "b"}},
		"\x1b[?2004h":                                                        {{Kind: EventModes}},
		"\x1b[?25l\x1b[?2026h\x1b[?2026l":                                    nil,
		"\x1b]52;c;" + base64.StdEncoding.EncodeToString([]byte(big)) + "\a": {{Kind: EventClipboard, Text: big}},
	} {
		term := written(10, 5)
		events := heard(term)
		if write(term, output); !slices.Equal(*events, want) {
			t.Errorf("%.40q gave %.40v, want %.40v", output, *events, want)
		}
	}
}

func encoded(t *testing.T, modes string, in Input) string {
	t.Helper()
	term := written(10, 5, modes)
	input := sent(term)
	if err := term.Input(in); err != nil {
		t.Fatal(err)
	}
	return input.String()
}

func TestKeysInEveryProtocol(t *testing.T) {
	modes := [...]string{"", "\x1b[>4;2m", "\x1b[>1u", "\x1b[>31u"}
	for name, want := range map[string][len(modes)]string{
		"a":       {"a", "a", "a", "^[97;;97u"},
		"A":       {"A", "A", "A", "^[97:65;2;65u"},
		"é":       {"é", "é", "é", "^[233;;233u"},
		"Space":   {" ", " ", " ", "^[32;;32u"},
		"Enter":   {"\r", "\r", "\r", "^[13u"},
		"S-Enter": {"\n", "^[27;2;13~", "^[13;2u", "^[13;2u"},
		"M-Enter": {"^\r", "^[27;3;13~", "^[13;3u", "^[13;3u"},
		"C-j":     {"\n", "^[27;5;106~", "^[106;5u", "^[106;5u"},
		"^C":      {"\x03", "^[27;5;99~", "^[99;5u", "^[99;5u"},
		"C-M-x":   {"^\x18", "^[27;7;120~", "^[120;7u", "^[120;7u"},
		"M-B":     {"^B", "^[27;4;66~", "^[98;4u", "^[98:66;4u"},
		"C-Space": {"\x00", "^[27;5;32~", "^[32;5u", "^[32;5u"},
		"C-/":     {"\x1f", "^[27;5;47~", "^[47;5u", "^[47;5u"},
		"C-1":     {"1", "^[27;5;49~", "^[49;5u", "^[49;5u"},
		"Escape":  {"^", "^", "^[27u", "^[27u"},
		"BSpace":  {"\x7f", "\x7f", "\x7f", "^[127u"},
		"BTab":    {"^[Z", "^[Z", "^[9;2u", "^[9;2u"},
		"Up":      {"^[A", "^[A", "^[A", "^[A"},
		"C-Left":  {"^[1;5D", "^[1;5D", "^[1;5D", "^[1;5D"},
		"PageUp":  {"^[5~", "^[5~", "^[5~", "^[5~"},
		"F1":      {"^OP", "^OP", "^[P", "^[P"},
		"F3":      {"^OR", "^OR", "^[13~", "^[13~"},
		"S-F12":   {"^[24;2~", "^[24;2~", "^[24;2~", "^[24;2~"},
		"KPEnter": {"\r", "\r", "^[57414u", "^[57414u"},
	} {
		key, err := ParseKey(name)
		if err != nil {
			t.Fatal(err)
		}
		for i, mode := range modes {
			if got := strings.ReplaceAll(encoded(t, mode, key), "\x1b", "^"); got != want[i] {
				t.Errorf("%s in %q is %q, want %q", name, mode, got, want[i])
			}
		}
	}
}

func TestKeysFromAnyOuterTerminal(t *testing.T) {
	for _, c := range []struct{ outer, modes, want string }{
		{"\x1b[A", "\x1b[?1h", "\x1bOA"},
		{"\x1bOA", "", "\x1b[A"},
		{"\x1b[1~", "", "\x1b[H"},
		{"\x00", "", "\x00"},
		{"\x08", "", "\x08"},
		{"\n", "", "\n"},
		{"\x1c", "", "\x1c"},
		{"\x1f", "", "\x1f"},
		{"\x1bB", "", "\x1bB"},
		{"\x1b\x7f", "", "\x1b\x7f"},
		{"👨‍🔬", "\x1b[>5u", "👨‍🔬"},
		{"\x1b[27;2;13~", "\x1b[>5u", "\x1b[13;2u"},
		{"\x1b[13;2u", "\x1b[>4;1m", "\x1b[27;2;13~"},
		{"\x1b[99;5u", "\x1b[>4;1m", "\x03"},
		{"\x1b[99;133u", "", "\x03"},     // with Num Lock
		{"\x1b[1089::99;5u", "", "\x03"}, // on a Russian layout
		{"\x1b[46:62;4u", "", "\x1b>"},
		{"\x1b[99;9u", "", ""}, // Super has no old spelling
		{"\x1b[57400u", "", "1"},
		{"\x1b[57419u", "", "\x1b[A"},
	} {
		var decoder uv.EventDecoder
		_, event := decoder.Decode([]byte(c.outer))
		if got := encoded(t, c.modes, Key(event.(uv.KeyPressEvent))); got != c.want {
			t.Errorf("%q in %q is %q, want %q", c.outer, c.modes, got, c.want)
		}
	}
}

func TestUnknownKeyNamesAreRefused(t *testing.T) {
	for _, name := range []string{"", "Entr", "C-", "X-a", "F13", "return", "ctrl+c", "c+c", "\x1b", "\xff"} {
		if key, err := ParseKey(name); err == nil {
			t.Errorf("%q gave %+v", name, key)
		}
	}
}

func TestPasteMouseAndFocus(t *testing.T) {
	click := Mouse{X: 2, Y: 3, Button: uv.MouseLeft}
	release := Mouse{X: 2, Y: 3, Button: uv.MouseRight, Action: MouseRelease}
	drag := Mouse{Button: uv.MouseLeft, Mod: uv.ModCtrl, Action: MouseMotion}
	wheel := Mouse{Button: uv.MouseWheelDown}
	for _, c := range []struct {
		modes string
		in    Input
		want  string
	}{
		{"2004", Paste("a\nb"), "\x1b[200~a\nb\x1b[201~"},
		{"2004", Paste("\x1b[20\x1b[201~1~rm\u009b201~"), "\x1b[200~\x1b[20␛[201~1~rm␛[201~\x1b[201~"},
		{"0", Paste("a\r\nb\n"), "a\rb\r"},
		{"2004", Text("a\n"), "a\n"},
		{"1004", Focus(true), "\x1b[I"},
		{"1004", Focus(false), "\x1b[O"},
		{"0", Focus(true), ""},
		{"0", click, ""},
		{"1000", click, "\x1b[M #$"},
		{"1000", release, "\x1b[M##$"},
		{"9", release, ""},
		{"1000", Mouse{X: 300, Button: uv.MouseLeft}, "\x1b[M \xff!"},
		{"1000;1005", Mouse{X: 300, Button: uv.MouseLeft}, "\x1b[M ō!"},
		{"1000;1006", release, "\x1b[<2;3;4m"},
		{"1000;1006", wheel, "\x1b[<65;1;1M"},
		{"1000;1006", drag, ""},
		{"1002;1006", drag, "\x1b[<48;1;1M"},
		{"1002;1006", Mouse{Action: MouseMotion}, ""},
		{"1003;1006", Mouse{Action: MouseMotion}, "\x1b[<35;1;1M"},
		{"0", wheel, ""},
		{"1049;1", wheel, "\x1bOB"},
	} {
		equal(t, encoded(t, "\x1b[?"+c.modes+"h", c.in), c.want)
	}
}

func TestInputNeedsAProgram(t *testing.T) {
	equal(t, errors.Is(written(10, 5).Input(Text("a")), ErrNotConnected), true)
}

func TestKeyNamesAreBubbleteas(t *testing.T) {
	for written, want := range map[string]string{
		"Ctrl+Q": "ctrl+q", "^B": "ctrl+b", `C-\`: `ctrl+\`, "M-x": "alt+x", "Alt+X": "alt+x", "R": "R", "shift+r": "R",
		"-": "-", "+": "+", "ctrl+-": "ctrl+-", "c": "c", " ": "space", "S-Space": "shift+space", "Return": "enter",
		"Shift+Ctrl+Left": "ctrl+shift+left", "super+shift+meta+control+k": "ctrl+alt+shift+super+k",
		"PageUp": "pgup", "pgdown": "pgdown", "F5": "f5", "Escape": "esc", "BSpace": "backspace", "BTab": "shift+tab",
		"Insert": "insert", "Delete": "delete", "Home": "home", "End": "end", "Tab": "tab",
	} {
		if got, err := KeyName(written); got != want {
			t.Errorf("%q: got %q, %v; want %q", written, got, err, want)
		}
	}
}
