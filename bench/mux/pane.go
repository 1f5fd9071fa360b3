package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"

	"golang.org/x/term"
)

// A multiplexer may draw a word in pieces, so each mark is one rare character.
const (
	readyMark = "Ѧ"
	endMark   = "Ѩ"
	echoMarks = "ԱԲԳԴԵԶԷԸ"
)

// shellPane is a pane that runs script in the session's folder, and then rests.
// The script is a file, or its marks would be drawn as part of the pane's title.
func (s *session) shellPane(script string) []string {
	s.writeFile("pane.sh", []byte("printf "+readyMark+"; "+script+"; exec sleep 3600"))
	return []string{"sh", "pane.sh"}
}

// runPane answers each key with the next echo mark, or prints without end.
func runPane(role string) error {
	if role == "flood" {
		for block := stream("plain", 64<<10); ; {
			if _, err := os.Stdout.Write(block); err != nil {
				return err
			}
		}
	}
	if _, err := term.MakeRaw(0); err != nil {
		return err
	}
	fmt.Print(readyMark)
	for key := make([]byte, 1); ; {
		for _, mark := range echoMarks {
			if _, err := io.ReadFull(os.Stdin, key); err != nil {
				return err
			}
			fmt.Printf("\r%c", mark)
		}
	}
}

// stream returns at least size bytes of one kind of output, the same each time.
func stream(kind string, size int) []byte {
	random := rand.New(rand.NewPCG(1, 1))
	latin := strings.Fields("package import go test fail ok 404 ./cmd --flag := [] value context a to and of timeout")
	wide := strings.Fields("編集 文字列 テスト 안녕 実行結果 🎉 👋🏾 🧑‍🔬 n\u0303 ok")
	line := func(words []string, count int, colouredShare float64) string {
		picked := make([]string, count)
		for i := range picked {
			picked[i] = words[random.IntN(len(words))]
			if random.Float64() < colouredShare {
				picked[i] = fmt.Sprintf("\x1b[38;2;%d;%d;200m%s\x1b[m", random.IntN(256), random.IntN(256), picked[i])
			}
		}
		return strings.Join(picked, " ")
	}
	var out []byte
	for n := 0; len(out) < size; n++ {
		switch count := 4 + random.IntN(16); kind {
		case "plain":
			out = fmt.Appendf(out, "%s\n", line(latin, count, 0))
		case "sgr":
			out = fmt.Appendf(out, "%s\n", line(latin, count, 1))
		case "cjk":
			out = fmt.Appendf(out, "%s\n", line(wide, count, 0))
		case "redraw":
			out = fmt.Appendf(out, "\x1b[%dH%s\x1b[K", n%44+1, line(latin, 20, 0.2))
		case "region":
			out = fmt.Appendf(out, "\x1b[1;40r\x1b[40H\n%s\x1b[r\x1b[43H$ ", line(latin, count, 0))
		}
	}
	return out
}
