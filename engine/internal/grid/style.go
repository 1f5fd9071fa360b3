package grid

// A Style is how a cell's text is drawn. The zero Style is the default.
type Style struct {
	Fg, Bg    Color
	Underline Color
	Attrs     Attrs
}

// Attrs is a set of text attributes, with at most one kind of underline.
type Attrs uint16

// The attributes.
const (
	Bold Attrs = 1 << iota
	Dim
	Italic
	Blink
	Reverse
	Hidden
	Strike
	Overline
)

// The kinds of underline. They are values of the bits AnyUnderline, not flags.
const (
	Underline Attrs = (iota + 1) << underlineShift
	DoubleUnderline
	CurlyUnderline
	DottedUnderline
	DashedUnderline

	AnyUnderline   Attrs = 7 << underlineShift
	underlineShift       = 8
)

// A Color is the terminal's default (zero), an entry of its palette, or a
// true colour. Its low two bits are its kind, and the rest its value.
type Color uint32

// ColorKind says how a Color was named.
type ColorKind uint8

// The kinds of colour.
const (
	DefaultColor ColorKind = iota
	BasicColor
	IndexedColor
	TrueColor
)

// Basic returns one of the 16 colours of SGR 30 to 37 and 90 to 97.
func Basic(n uint8) Color { return Color(n&15)<<2 | Color(BasicColor) }

// Indexed returns an entry of the 256-colour palette.
func Indexed(n uint8) Color { return Color(n)<<2 | Color(IndexedColor) }

// RGB returns a true colour.
func RGB(r, g, b uint8) Color { return Color(r)<<18 | Color(g)<<10 | Color(b)<<2 | Color(TrueColor) }

// Kind says how the colour was named.
func (c Color) Kind() ColorKind { return ColorKind(c & 3) }

// Index is the palette entry of a basic or indexed colour.
func (c Color) Index() uint8 { return uint8(c >> 2) }

// RGB returns the parts of a true colour.
func (c Color) RGB() (r, g, b uint8) { return uint8(c >> 18), uint8(c >> 10), uint8(c >> 2) }
