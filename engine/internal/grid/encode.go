package grid

import (
	"strconv"
	"unicode/utf8"
)

// attrCodes are the SGR codes that set each attribute, in the order of the bits.
var attrCodes = [...]string{"1;", "2;", "3;", "5;", "7;", "8;", "9;", "53;"}

// AppendSGR appends the sequence that changes a terminal's pen from one style
// to another, or nothing if they are equal.
func AppendSGR(dst []byte, from, to Style) []byte {
	if from == to {
		return dst
	}
	if to == (Style{}) {
		return append(dst, "\x1b[m"...)
	}
	dst = append(dst, "\x1b["...)
	underline := to.Attrs & AnyUnderline
	losesAttr := from.Attrs&^to.Attrs&^AnyUnderline != 0
	losesUnderline := underline == 0 && from.Attrs&AnyUnderline != 0
	if losesAttr || losesUnderline {
		dst = append(dst, "0;"...)
		from = Style{}
	}
	added := to.Attrs &^ from.Attrs &^ AnyUnderline
	for bit := 0; added>>bit != 0; bit++ {
		if (added>>bit)&1 != 0 {
			dst = append(dst, attrCodes[bit]...)
		}
	}
	switch underline {
	case from.Attrs & AnyUnderline: // It stays as it is.
	case Underline:
		dst = append(dst, "4;"...)
	default:
		dst = append(dst, '4', ':', '0'+byte(underline>>underlineShift), ';')
	}
	if to.Fg != from.Fg {
		dst = appendColor(dst, 30, to.Fg)
	}
	if to.Bg != from.Bg {
		dst = appendColor(dst, 40, to.Bg)
	}
	if to.Underline != from.Underline {
		dst = appendUnderlineColor(dst, to.Underline)
	}
	dst[len(dst)-1] = 'm' // It takes the place of the last semicolon.
	return dst
}

// appendColor takes the base 30 for the foreground, and 40 for the background.
func appendColor(dst []byte, base uint8, c Color) []byte {
	switch c.Kind() {
	case DefaultColor:
		return appendParams(dst, ';', base+9)
	case BasicColor:
		return appendParams(dst, ';', base+c.Index()%8+c.Index()/8*60)
	case IndexedColor:
		return appendParams(dst, ';', base+8, 5, c.Index())
	default:
		r, g, b := c.RGB()
		return appendParams(dst, ';', base+8, 2, r, g, b)
	}
}

// appendUnderlineColor uses colons, so that a terminal without coloured
// underlines skips the whole colour and does not read its parts as attributes.
func appendUnderlineColor(dst []byte, c Color) []byte {
	switch c.Kind() {
	case DefaultColor:
		return append(dst, "59;"...)
	case TrueColor:
		r, g, b := c.RGB()
		return appendParams(append(dst, "58:2::"...), ':', r, g, b)
	default:
		return appendParams(dst, ':', 58, 5, c.Index())
	}
}

// appendParams appends numbers with sep between them and a semicolon after.
func appendParams(dst []byte, sep byte, params ...uint8) []byte {
	for _, p := range params {
		dst = append(strconv.AppendUint(dst, uint64(p), 10), sep)
	}
	dst[len(dst)-1] = ';'
	return dst
}

// appendLink appends the sequence that starts a link, or ends one if url is empty.
func appendLink(dst []byte, url string) []byte {
	dst = append(dst, "\x1b]8;;"...)
	dst = append(dst, url...)
	return append(dst, "\x1b\\"...)
}

// An Encoder writes cells as text and escape sequences. The zero Encoder
// stands for a terminal with the default pen.
type Encoder struct {
	style Style
	link  string
}

// AppendPen appends whatever gives the pen the style and link of c.
func (e *Encoder) AppendPen(dst []byte, c Cell, table *Table) []byte {
	style := c.Style()
	link := table.Link(c)
	dst = AppendSGR(dst, e.style, style)
	if link != e.link {
		dst = appendLink(dst, link)
	}
	e.style = style
	e.link = link
	return dst
}

// AppendReset appends whatever restores the default pen.
func (e *Encoder) AppendReset(dst []byte) []byte { return e.AppendPen(dst, Cell{}, nil) }

// AppendCells appends the cells, each in its look.
func (e *Encoder) AppendCells(dst []byte, cells []Cell, table *Table) []byte {
	var before Cell
	for i, c := range cells {
		if c.isTail() {
			continue
		}
		if i == 0 || !c.SameLook(before) {
			dst = e.AppendPen(dst, c, table)
		} else if wouldJoin(before, c, table) {
			dst = append(dst, "\x1b[m"...)
			dst = AppendSGR(dst, Style{}, e.style)
		}
		dst = table.AppendText(dst, c)
		before = c
	}
	return dst
}

// wouldJoin reports whether two cells would be read back as one, as two
// halves of a flag would, unless a sequence stands between them.
func wouldJoin(a, b Cell, table *Table) bool {
	first, single := b.Rune()
	if first < utf8.RuneSelf {
		return false
	}
	if !single {
		first, _ = utf8.DecodeRuneInString(table.Text(b))
	}
	if r, ok := a.Rune(); ok && ClassOf(r)&MayJoinNext == 0 && ClassOf(first)&MayJoinPrevious == 0 {
		return false
	}
	return oneGrapheme(table.Text(a) + string(first))
}
