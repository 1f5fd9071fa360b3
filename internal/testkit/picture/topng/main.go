// Topng draws a captured screen as a PNG:
//
//	hailmux read PANE --ansi | go run ./internal/testkit/picture/topng [-light] screen.png
//	tmux capture-pane -epN | go run ./internal/testkit/picture/topng screen.png
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/testkit/picture"
)

func main() {
	log.SetFlags(0)
	light := flag.Bool("light", false, "draw a light terminal")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: topng [-light] FILE.png < SCREEN")
	}
	capture, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	rows := strings.Split(strings.TrimSuffix(string(capture), "\n"), "\n")
	cols := 0
	for _, row := range rows {
		cols = max(cols, engine.Width(ansi.Strip(row)))
	}
	terminal := engine.New(cols, len(rows), 0)
	fmt.Fprint(terminal, strings.Join(rows, "\r\n"), ansi.HideCursor)
	palette := picture.Dark()
	if *light {
		palette = picture.Light()
	}
	if err := picture.Save(flag.Arg(0), terminal, palette); err != nil {
		log.Fatal(err)
	}
}
