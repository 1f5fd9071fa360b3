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
	s.Fg, s.Bg, s.Underline = nearest(s.Fg, profile), nearest(s.Bg, profile), nearest(s.Underline, profile)
	if profile < colorprofile.ANSI256 {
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
	rgb := color.RGBAModel.Convert(background).(color.RGBA)
	style := engine.Style{Fg: engine.Indexed(231), Bg: engine.RGB(rgb.R, rgb.G, rgb.B)}
	if color.GrayModel.Convert(rgb).(color.Gray).Y >= 0x78 {
		style.Fg = engine.Indexed(16)
	}
	switch c := background.(type) {
	case ansi.BasicColor: // the terminal's own, so its brightness is unknown
		style = engine.Style{Fg: engine.Basic(uint8(c)), Attrs: engine.Reverse}
	case ansi.IndexedColor:
		style.Bg = engine.Indexed(uint8(c))
	}
	return style
}
