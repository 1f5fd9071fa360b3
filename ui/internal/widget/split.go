package widget

import "image"

// Split shares a page between a list and the detail of its selected item: side
// by side where that leaves the detail room, and else one above the other.
type Split struct {
	List   image.Rectangle
	Detail image.Rectangle // inside a margin of one column
}

// NewSplit lays out area. Stacked, the list gets at most listLines.
func NewSplit(area image.Rectangle, listWidth, listLines int) Split {
	const leastDetail = 58
	list, detail := area, area
	if area.Dx()-listWidth >= leastDetail {
		list.Max.X = area.Min.X + listWidth
		detail.Min.X = list.Max.X + 1
	} else {
		list.Max.Y = area.Min.Y + listLines
		detail.Min.Y = min(list.Max.Y+1, area.Max.Y)
	}
	detail.Min.X++
	detail.Max.X = max(detail.Max.X-1, detail.Min.X+1)
	return Split{list, detail}
}

// Join returns the lines of the whole area.
func (sp Split) Join(s *Styles, list, detail []string) []string {
	detail = Fill(detail, sp.Detail.Dy())
	beside, margin := sp.Detail.Min.X > sp.List.Max.X, sp.Detail.Min.X
	if beside {
		margin -= sp.List.Max.X + 1
	}
	for i, line := range detail {
		detail[i] = Spaces(margin) + line
	}
	if beside {
		return s.Columns(list, detail, sp.List.Dx(), sp.List.Dy())
	}
	return append(append(Fill(list, sp.List.Dy()), s.Rule(sp.List.Dx())), detail...)
}
