package attempts

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
	"github.com/hailmux/hailmux/ui/internal/widget/prose"
)

const (
	minColumnWidth = 25
	maxColumnWidth = 64
	// maxShownBytes is more of an answer or an output than any column has room for.
	maxShownBytes = 4 << 10
)

func (v *view) Draw(width, height int) views.Page {
	if len(v.attempts) == 0 {
		return v.drawEmpty(min(width, maxColumnWidth))
	}
	s := v.ctx.Styles
	v.shown = widget.Clamp(width/minColumnWidth, 1, len(v.attempts))
	v.columnWidth = min((width+1)/v.shown, maxColumnWidth) // The last column needs no divider.
	v.first = widget.Clamp(v.first, max(v.selected-v.shown+1, 0), min(v.selected, len(v.attempts)-v.shown))
	page := views.Page{Title: plain.Count(len(v.attempts), "attempt"), Width: v.shown*v.columnWidth - 1, Hints: v.hints()}
	if v.columnWidth < maxColumnWidth {
		page.Width = width
	}
	if v.prompt != "" {
		page.Title += ` at "` + s.Cut(plain.Line(v.prompt), page.Width-22) + `"`
	}
	if v.shown < len(v.attempts) {
		page.Note = fmt.Sprintf("%d to %d of %d", v.first+1, v.first+v.shown, len(v.attempts))
	}

	// Each part starts on the same line in every column, so that they can be compared.
	textWidth := v.columnWidth - 3
	summaries := v.band(height, func(a *attempt) []string { return v.summary(a, textWidth) })
	room := max(height-len(summaries)-2, 2)
	files := v.band(room/2, func(a *attempt) []string { return a.files(s, textWidth, room/2) })
	room -= len(files)
	words := v.band(room, func(a *attempt) []string { return a.lastWords(s, textWidth, room) })
	rule := []string{s.Rule(page.Width)}
	page.Lines = slices.Concat(summaries, rule, files, rule, words)
	return page
}

func (v *view) drawEmpty(width int) views.Page {
	const height = 9
	advice := "To get some, press " + v.ctx.Chord(actions.New) + ", select several agents with Space, and give them a worktree and a prompt."
	return views.Page{
		Title: "Attempts",
		Width: width,
		Lines: v.ctx.Styles.Empty("No attempts to compare", advice, width, height),
		Hints: []widget.Hint{{Key: "esc", Does: "back"}},
	}
}

// band puts one part of each attempt on show side by side, in at most so many lines.
func (v *view) band(most int, part func(*attempt) []string) []string {
	s := v.ctx.Styles
	var columns [][]string
	height := 0
	for _, a := range v.attempts[v.first:][:v.shown] {
		lines := part(a)
		columns = append(columns, lines)
		height = min(max(height, len(lines)), most)
	}
	rows := make([]string, height)
	for i, lines := range columns {
		for y, line := range widget.Fill(lines, height) {
			if i > 0 {
				rows[y] += s.Border.Render(s.Glyphs.Frame.Vertical)
			}
			rows[y] += s.Row(line, v.columnWidth-1, v.first+i == v.selected)
		}
	}
	return rows
}

func (v *view) summary(a *attempt, width int) []string {
	s := v.ctx.Styles
	agent := a.pane
	if agent.Work != nil {
		work := *agent.Work
		work.Check = nil // It has a line of its own here.
		agent.Work = &work
	}
	sum := chrome.Summarize(v.ctx, &agent, time.Now())
	look, glyph := sum.Look(s)
	lines := []string{
		s.Bold.Render(sum.Name),
		s.Muted.Render(s.Dots(plain.Line(string(a.pane.Agent)), sum.Usage.Model)),
		look.Render(glyph + " " + sum.Word),
		cmp.Or(chrome.CheckOf(&a.pane).Draw(s), s.Muted.Render("not checked")),
		"",
	}
	if c := a.changes; c != nil && len(c.Files) > 0 {
		lines[len(lines)-1] = lineCounts(s, c.Added, c.Removed) + s.Muted.Render(" in "+plain.Count(len(c.Files)+c.Omitted, "file"))
	}
	switch {
	case sum.Work.Hazard != "":
		lines = append(lines, sum.Work.StyledHazard(s))
	case sum.Work.Merged:
		lines = append(lines, s.Good.Render("merged"))
	}
	for i, line := range lines {
		lines[i] = s.Cut(line, width)
	}
	return lines
}

func lineCounts(s *widget.Styles, added, removed int) string {
	return s.Good.Render(fmt.Sprint("+", added)) + " " + s.Bad.Render(fmt.Sprint("-", removed))
}

func (a *attempt) files(s *widget.Styles, width, height int) (lines []string) {
	switch {
	case a.failure != nil:
		return prose.Text(s.Bad, a.failure.Error(), width)
	case a.changes == nil:
		return []string{s.Muted.Render("Reading" + s.Glyphs.Ellipsis)}
	case len(a.changes.Files) == 0:
		return []string{s.Muted.Render("No changes")}
	}
	for i, file := range a.changes.Files {
		if rest := len(a.changes.Files) - i; i == height-1 && rest > 1 {
			return append(lines, s.Muted.Render("and "+plain.Count(rest, "more file")))
		}
		counts := lineCounts(s, file.Added, file.Removed)
		name := plain.Line(file.Path)
		if widget.Width(name+" "+counts) > width {
			name = path.Base(name)
		}
		lines = append(lines, s.Spread(s.Text.Render(name), counts, width))
	}
	return lines
}

// lastWords is the agent's question, or else the end of a failing check's output, or else its answer.
func (a *attempt) lastWords(s *widget.Styles, width, height int) []string {
	if question := a.pane.Question; question != nil {
		return append([]string{s.Warning.Render("The agent asks:")}, prose.Text(s.Text, plain.Fit(question.Text, width*height), width)...)
	}
	if c := a.check; c != nil && c.State == api.CheckFailed && !c.Stale {
		end := strings.ToValidUTF8(c.Output[max(len(c.Output)-maxShownBytes, 0):], "")
		lines := prose.Text(s.Text, cmp.Or(end, c.Summary()), width)
		return append([]string{s.Bad.Render("The check says:")}, lines[max(len(lines)-height+1, 0):]...)
	}
	answer := string(a.pane.LastMessage)
	if answer == "" {
		return []string{s.Muted.Render("No answer yet")}
	}
	answer = strings.ToValidUTF8(answer[:min(len(answer), maxShownBytes)], "")
	return append([]string{s.Muted.Render("The agent says:")}, prose.Text(s.Text, answer, width)...)
}

func (v *view) hints() []widget.Hint {
	pane := &v.attempts[v.selected].pane
	if pane.Question != nil {
		return []widget.Hint{{Key: "p", Does: "go and answer"}, {Key: "enter", Does: "review"}, v.chooseHint(), {Key: "esc", Does: "back"}}
	}
	hints := []widget.Hint{{Key: "enter", Does: "review"}, {Key: "c", Does: "check all"}}
	if chrome.CheckOf(pane).HasFailed() {
		hints = append(hints, widget.Hint{Key: "f", Does: "fix"})
	}
	return append(hints,
		widget.Hint{Key: "m", Does: "land"},
		widget.Hint{Key: "K", Does: "keep"},
		widget.Hint{Key: "o", Does: "output"},
		v.chooseHint(),
		widget.Hint{Key: "p", Does: "go to the pane"},
		widget.Hint{Key: "esc", Does: "back"})
}

func (v *view) chooseHint() widget.Hint {
	glyphs := v.ctx.Styles.Glyphs
	return widget.Hint{Key: glyphs.Left + glyphs.Right, Does: "choose"}
}
