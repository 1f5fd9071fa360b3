package project

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/truepath"
)

var errMachinePath = errors.New("its command line has a path of this machine")

// Spot is where a program runs. It writes the program's paths so that they hold in any copy of the project.
type Spot struct {
	Top  string // of the checkout
	Dir  string // within that
	Home string
	Env  []string
}

// FolderFrom returns the way to the matching folder of the main checkout, from a folder. It is "" for that one itself.
func (s Spot) FolderFrom(project, from string) string {
	inCheckout, _ := filepath.Rel(s.Top, s.Dir) // Both are absolute.
	relative, _ := filepath.Rel(from, filepath.Join(project, inCheckout))
	if relative == "." {
		return ""
	}
	return relative
}

// Command is [Spot.Args], but also leaves it to PATH to find a program that is there.
func (s Spot) Command(argv []string) ([]string, error) {
	if len(argv) > 0 && filepath.IsAbs(argv[0]) && !truepath.Within(argv[0], s.Top) {
		if name := filepath.Base(argv[0]); truepath.Same(agent.Locate(name, s.Env), argv[0]) {
			argv = slices.Concat([]string{name}, argv[1:])
		}
	}
	return s.Args(argv)
}

// Args makes each word that is a path in the checkout relative. It fails if another path of this machine is left.
func (s Spot) Args(words []string) (portable []string, err error) {
	for _, word := range words {
		if filepath.IsAbs(word) && !strings.ContainsAny(word, " :") && truepath.Within(word, s.Top) {
			word, _ = filepath.Rel(s.Dir, truepath.Of(word))
			if !strings.HasPrefix(word, "../") { // Without this, PATH would be searched for a program.
				word = "./" + word
			}
		}
		isEdge := func(r rune) bool { return strings.ContainsRune(" \t\n\"'`=:,;|&<>(){}[]@", r) }
		if slices.ContainsFunc(strings.FieldsFunc(word, isEdge), s.isMachinePath) {
			return nil, errMachinePath
		}
		portable = append(portable, word)
	}
	return portable, nil
}

// isMachinePath goes by a path's first folder, since much that begins with a slash is part of a URL.
func (s Spot) isMachinePath(word string) bool {
	if strings.Contains(word, s.Top) || len(s.Home) > 1 && strings.Contains(word, s.Home+"/") {
		return true
	}
	if strings.HasPrefix(word, "-") && len(word) > 2 { // as in -I/opt/include
		word = word[2:]
	}
	inRoot, isAbsolute := strings.CutPrefix(word, "/")
	first, _, _ := strings.Cut(inRoot, "/")
	isEverywhere := first == "dev" || first == "bin" || strings.HasPrefix(word, "/usr/bin/")
	return isAbsolute && first != "" && !isEverywhere && truepath.Exists("/"+first)
}
