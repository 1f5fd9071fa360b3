package display

import (
	"image/color"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/engine"
)

// degrade returns the nearest style that a terminal with this profile can show.
func degrade(s engine.Style, profile colorprofile.Profile) engine.Style {
	if profile == colorprofile.TrueColor {
		return s
	}
	s.Fg = nearest(s.Fg, profile)
	s.Bg = nearest(s.Bg, profile)
	s.Underline = nearest(s.Underline, profile)
	if profile < colorprofile.ANSI256 {
		// Such a terminal knows one kind of underline, in the colour of the text.
		s.Underline = 0
		if s.Attrs&engine.AnyUnderline != 0 {
			s.Attrs = s.Attrs&^engine.AnyUnderline | engine.Underline
		}
	}
	return s
}

func nearest(c engine.Color, profile colorprofile.Profile) engine.Color {
	if profile < colorprofile.ANSI {
		return 0
	}
	if c.Kind() == engine.TrueColor {
		r, g, b := c.RGB()
		c = engine.Indexed(uint8(ansi.Convert256(color.RGBA{r, g, b, 0xff})))
	}
	if c.Kind() == engine.IndexedColor && profile == colorprofile.ANSI {
		c = engine.Basic(uint8(ansi.Convert16(ansi.IndexedColor(c.Index()))))
	}
	return c
}

// highlight returns a readable style on a background; with none, reverse video.
func highlight(background color.Color) engine.Style {
	if background == nil {
		return engine.Style{Attrs: engine.Reverse}
	}
	if basic, ok := background.(ansi.BasicColor); ok {
		// The terminal defines this colour, so its brightness is unknown.
		return engine.Style{Fg: engine.Basic(uint8(basic)), Attrs: engine.Reverse}
	}
	rgb := color.RGBAModel.Convert(background).(color.RGBA)
	style := engine.Style{Fg: textColorOn(rgb), Bg: engine.RGB(rgb.R, rgb.G, rgb.B)}
	if indexed, ok := background.(ansi.IndexedColor); ok {
		style.Bg = engine.Indexed(uint8(indexed))
	}
	return style
}

// textColorOn picks black or white from the colour cube, which terminals do not redefine.
func textColorOn(background color.Color) engine.Color {
	const (
		black  = 16
		white  = 231
		bright = 0x78
	)
	if color.GrayModel.Convert(background).(color.Gray).Y >= bright {
		return engine.Indexed(black)
	}
	return engine.Indexed(white)
}
