package config

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/text/textfile"
	"github.com/hailmux/hailmux/internal/text/tomledit"
	"github.com/hailmux/hailmux/internal/text/tomlfile"
)

// WithTabs returns the file with other tabs in place of its own. A pane that is from
// this file keeps its lines, apart from its name and place, and so does the tab that
// had it. Everything else stays, and so do the comments of a pane that goes.
func (p Project) WithTabs(tabs []Tab) (Project, error) {
	parts, err := p.split()
	if err != nil {
		return Project{}, err
	}
	var written []*block
	for _, tab := range tabs {
		written = append(written, parts.takeTab(tab, p.Tabs))
		for _, pane := range tab.Panes {
			written = append(written, parts.takePane(pane))
		}
	}
	text := parts.join(written)
	text = strings.ReplaceAll(text, "\n", textfile.LineEnd(p.data))
	return parseProject(p.File, []byte(text))
}

// Save writes the file, unless somebody has changed it since an earlier state was read.
func (p Project) Save(earlier Project) error {
	now, err := readFile(p.File)
	if err != nil {
		return err
	}
	if !bytes.Equal(now, earlier.data) {
		return fmt.Errorf("%s changed just now, so it is left alone; try again", p.File)
	}
	// A repository can bring a link to any file, and one that sets nothing may be no project's.
	if target, notLink := os.Readlink(p.File); notLink == nil && len(tomledit.Statements(now)) == 0 {
		return fmt.Errorf("%s is a link to %s, which holds no options, so it is left alone; remove the link", p.File, target)
	}
	return writeShared(p.File, p.data)
}

// line is a statement with the comments and the blank lines above it.
type line struct {
	above string
	text  string
	// key is that of an option directly under the block's heading, and otherwise empty.
	key string
}

// block is a [[tabs]] or a [[tabs.panes]] heading, with all that belongs to it.
type block struct {
	path    []string
	lines   []line
	isTaken bool
}

// parts is a file taken apart.
type parts struct {
	before string
	blocks []*block
	after  string
}

func (p Project) split() (*parts, error) {
	text := bytes.ReplaceAll(p.data, []byte("\r\n"), []byte("\n"))
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	all := &parts{}
	end := 0
	for _, s := range tomledit.Statements(text) {
		l := line{above: string(text[end:s.Start]), text: string(text[s.Start:s.End])}
		end = s.End
		if tomlfile.Fold(s.Key[0]) != "tabs" {
			all.addOther(l.above + l.text)
			continue
		}
		if !all.add(s, l) {
			return nil, p.located(tomlfile.KeyError{Key: s.Path, Err: errors.New("is written inline, so it cannot be saved; give each tab and each pane a [[heading]]")})
		}
	}
	all.addOther(string(text[end:]))
	return all, nil
}

func (p *parts) addOther(text string) {
	if len(p.blocks) == 0 {
		p.before += text
	} else {
		p.after += text
	}
}

// add reports false for a list that has no headings.
func (p *parts) add(s tomledit.Statement, l line) bool {
	isList := len(s.Key) == 1 || len(s.Key) == 2 && tomlfile.Fold(s.Key[1]) == "panes"
	switch {
	case isList && !s.Heading:
		return false
	case isList:
		if len(p.blocks) == 0 { // What stands above the first tab is about the file, or about all tabs.
			p.before += l.above
			l.above = ""
		}
		p.blocks = append(p.blocks, &block{path: s.Path, lines: []line{l}})
		return true
	}
	b := p.blocks[len(p.blocks)-1]
	if !s.Heading && len(s.Path) == len(b.path)+1 {
		l.key = tomlfile.Fold(s.Path[len(b.path)])
	}
	b.lines = append(b.lines, l)
	return true
}

// take returns the block at a path, or nil if there is none or it has been taken.
func (p *parts) take(path []string) *block {
	for _, b := range p.blocks {
		if !b.isTaken && slices.EqualFunc(b.path, path, strings.EqualFold) {
			b.isTaken = true
			return b
		}
	}
	return nil
}

func (p *parts) takeTab(tab Tab, before []Tab) *block {
	var candidates [][]string
	if i := slices.IndexFunc(before, func(old Tab) bool { return old.Name == tab.Name }); i >= 0 {
		candidates = append(candidates, []string{"tabs", tomledit.Item(i)})
	}
	for _, pane := range tab.Panes {
		if pane.path != nil {
			candidates = append(candidates, pane.path[:2])
		}
	}
	b := newBlock("[[tabs]]", "")
	for _, path := range candidates {
		if old := p.take(path); old != nil {
			b = old
			break
		}
	}
	b.set("name", tab.Name)
	return b
}

func (p *parts) takePane(pane Pane) *block {
	b := p.take(pane.path)
	if b == nil {
		b = newBlock("[[tabs.panes]]", assignment("name", pane.Name)+pane.Text())
	}
	b.set("name", pane.Name)
	b.set("split", pane.Split)
	b.set("beside", pane.Beside)
	b.set("size", pane.Size)
	return b
}

// newBlock takes options of one line each.
func newBlock(heading, options string) *block {
	b := &block{lines: []line{{text: heading + "\n"}}}
	for option := range strings.Lines(options) {
		key, _, _ := strings.Cut(option, " ")
		b.lines = append(b.lines, line{text: option, key: key})
	}
	return b
}

// set gives an option a value, or removes it for "" and 0.
func (b *block) set(key string, value any) {
	isUnset := value == "" || value == 0
	at := slices.IndexFunc(b.lines, func(l line) bool { return l.key == key })
	switch {
	case at >= 0 && isUnset:
		b.lines[at].text = tomledit.Comment(b.lines[at].text)
	case at >= 0:
		b.lines[at].text = tomledit.WithValue(b.lines[at].text, value, assignment(key, value))
	case !isUnset:
		end := 1
		for i, l := range b.lines {
			if l.key != "" {
				end = i + 1
			}
		}
		b.lines = slices.Insert(b.lines, end, line{text: assignment(key, value), key: key})
	}
}

func (p *parts) join(written []*block) string {
	text := p.before
	for _, b := range written {
		endsInGap := text == "" || strings.HasSuffix(text, "\n\n")
		isNew := b.path == nil
		// The gap above the file's first block went to what stands before the tabs.
		hasLostItsGap := b == p.first() && b != written[0] && b.lines[0].above == ""
		if isNew && !endsInGap || hasLostItsGap {
			text += "\n"
		}
		for _, l := range b.lines {
			text += l.above + l.text
		}
	}
	if comments := p.leftComments(); comments != "" {
		text += "\n" + comments
	}
	return text + p.after
}

func (p *parts) first() *block {
	if len(p.blocks) == 0 {
		return nil
	}
	return p.blocks[0]
}

// leftComments are those of the blocks that were not taken.
func (p *parts) leftComments() string {
	var comments strings.Builder
	for _, b := range p.blocks {
		if b.isTaken {
			continue
		}
		for _, l := range b.lines {
			if above := strings.TrimSpace(l.above); above != "" {
				comments.WriteString(above + "\n")
			}
			comments.WriteString(tomledit.Comment(l.text))
		}
	}
	return comments.String()
}
