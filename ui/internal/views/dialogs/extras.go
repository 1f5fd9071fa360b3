package dialogs

import (
	"context"
	"image"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/imagefile"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/internal/text/when"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// The lines of the extras, in order.
const (
	steerLine = iota
	imageLine
	timeLine
	extraLines
)

var extraKeys = [extraLines]string{"ctrl+s", "ctrl+o", "ctrl+l"}

// extras are what a prompt has besides its text: steering, images and a time.
type extras struct {
	ctx    *views.Context
	owner  views.View
	steer  bool
	images []api.Image
	at     time.Time

	// While editing is set, the line at the index edited is a field, and has the keys.
	editing bool
	edited  int
	field   widget.Field
	reading views.Job
}

// update reports whether it has used a message. The extras begin on a line of the page.
func (e *extras) update(msg tea.Msg, firstLine int) (cmd tea.Cmd, used bool) {
	key := widget.KeyName(msg)
	line := slices.Index(extraKeys[:], key)
	if click, isClick := msg.(tea.MouseClickMsg); isClick {
		line = click.Y - firstLine
	}
	switch {
	case e.reading.Busy():
	case line >= 0 && line < extraLines:
		e.choose(line)
	case !e.editing:
		return nil, false
	case key == "esc":
		e.editing = false
	case key == "enter" && e.edited == imageLine:
		return e.attach(), true
	case key == "enter":
		e.setTime()
	default:
		e.field.Update(msg)
	}
	return nil, true
}

func (e *extras) choose(line int) {
	e.editing = line != steerLine
	e.edited = line
	switch line {
	case steerLine:
		e.steer = !e.steer
	case imageLine:
		e.field = widget.Field{Placeholder: "type its path, or drop the file here"}
	case timeLine:
		e.field = widget.Field{Placeholder: when.Examples}
	}
}

func (e *extras) isEmpty() bool { return strings.TrimSpace(e.field.Value()) == "" }

// attach adds the image that the field names. With nothing in the field, it drops the last one.
func (e *extras) attach() tea.Cmd {
	if e.isEmpty() {
		e.images = e.images[:max(len(e.images)-1, 0)]
		e.editing = false
		return nil
	}
	path := e.ctx.Path(droppedPath(e.field.Value()))
	before := e.images
	read := func(context.Context) ([]api.Image, error) {
		added, err := imagefile.Read([]string{path})
		if err != nil {
			return nil, err
		}
		all := slices.Concat(before, added)
		return all, imagefile.Check(all)
	}
	return views.Start(e.ctx, e.owner, &e.reading, read, func(all []api.Image, err error) tea.Cmd {
		if err != nil {
			e.ctx.Fail(err)
			return nil
		}
		e.images = all
		e.editing = false
		return nil
	})
}

// droppedPath returns the path in what a terminal pastes when a file is dropped on it.
func droppedPath(text string) string {
	text = strings.TrimSpace(text)
	for _, quote := range []string{"'", `"`} {
		if len(text) > 1 && strings.HasPrefix(text, quote) && strings.HasSuffix(text, quote) {
			return strings.ReplaceAll(text[1:len(text)-1], `'\''`, "'")
		}
	}
	if link, err := url.Parse(text); err == nil && link.Scheme == "file" {
		return link.Path
	}
	parts := strings.Split(text, `\\`)
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(part, `\`, "")
	}
	return strings.Join(parts, `\`)
}

// setTime takes the time in the field. With nothing there, the prompt goes now.
func (e *extras) setTime() {
	var at time.Time
	if !e.isEmpty() {
		parsed, err := when.Parse(e.field.Value(), time.Now())
		if err != nil {
			e.ctx.Fail(err)
			return
		}
		at = parsed
	}
	e.at = at
	e.editing = false
}

// draw returns the lines, and the cursor if one of them is a field.
func (e *extras) draw(firstLine, width int) (lines []string, cursor *image.Point) {
	s := e.ctx.Styles
	tick := s.Glyphs.Unchecked
	if e.steer {
		tick = s.Glyphs.Checked
	}
	row := func(key, words string, isSet bool) string {
		style := s.Muted
		if isSet {
			style = s.Text
		}
		return "  " + s.Heading.Render(key) + " " + style.Render(s.Cut(words, width-6))
	}
	lines = []string{
		steerLine: row("^S", tick+" steer the running turn", e.steer),
		imageLine: row("^O", e.describeImages(), len(e.images) > 0),
		timeLine:  row("^L", e.describeTime(), !e.at.IsZero()),
	}
	if e.editing {
		label := [extraLines]string{imageLine: "Image", timeLine: "When"}[e.edited]
		lines[e.edited], cursor = e.field.Line(s, label, 0, firstLine+e.edited, width)
	}
	return lines, cursor
}

func (e *extras) describeImages() string {
	if len(e.images) == 0 {
		return "attach an image"
	}
	var names []string
	for _, one := range e.images {
		names = append(names, plain.Line(filepath.Base(one.Name)))
	}
	return plain.Count(len(names), "image") + ": " + strings.Join(names, ", ")
}

func (e *extras) describeTime() string {
	if e.at.IsZero() {
		return "send later"
	}
	return "goes " + describeWhen(e.at)
}

// describeWhen writes a time to follow a verb.
func describeWhen(at time.Time) string {
	text := when.Format(at, time.Now())
	if day, clock, hasDay := strings.Cut(text, " "); hasDay {
		return day + " at " + clock
	}
	return "at " + text
}

// hints are those of the field.
func (e *extras) hints() []widget.Hint {
	does := "attach"
	switch {
	case e.edited == timeLine && e.isEmpty():
		does = "no delay"
	case e.edited == timeLine:
		does = "set the time"
	case e.isEmpty() && len(e.images) > 0:
		does = "remove the last image"
	}
	return []widget.Hint{{Key: "enter", Does: does}, {Key: "esc", Does: "back"}}
}
