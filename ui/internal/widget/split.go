package widget

import (
	"image"
	"slices"
)

// minDetailWidth is the least that the detail needs beside the list.
const minDetailWidth = 58

// Split shares a page between a list and the detail of its selected item: side
// by side where that leaves the detail room, and else one above the other.
type Split struct {
	List   image.Rectangle
	Detail image.Rectangle // inside a margin of one column
}

// NewSplit lays out area. Side by side the list is listWidth wide, and stacked
// it is listHeight tall. A rule lies between the two.
func NewSplit(area image.Rectangle, listWidth, listHeight int) Split {
	sp := Split{List: area, Detail: area}
	if area.Dx()-listWidth >= minDetailWidth {
		sp.List.Max.X = area.Min.X + listWidth
		sp.Detail.Min.X = sp.List.Max.X + 1
	} else {
		sp.List.Max.Y = area.Min.Y + listHeight
		sp.Detail.Min.Y = min(sp.List.Max.Y+1, area.Max.Y)
	}
	sp.Detail.Min.X++
	sp.Detail.Max.X = max(sp.Detail.Max.X-1, sp.Detail.Min.X+1)
	return sp
}

// Join returns the lines of the whole area.
func (sp Split) Join(s *Styles, list, detail []string) []string {
	list = Fill(list, sp.List.Dy())
	detail = Fill(detail, sp.Detail.Dy())
	if stacked := sp.Detail.Min.X <= sp.List.Max.X; stacked {
		margin := Spaces(sp.Detail.Min.X)
		return slices.Concat(list, []string{s.Rule(sp.List.Dx())}, Indent(detail, margin, margin))
	}
	between := s.Border.Render(s.Glyphs.Frame.Vertical) + Spaces(sp.Detail.Min.X-sp.List.Max.X-1)
	for i := range list {
		list[i] = s.Fit(list[i], sp.List.Dx()) + between + detail[i]
	}
	return list
}
