package picture

import (
	"image"
	"image/color"
	"image/draw"
	"slices"
)

const (
	// shadeSteps is enough for the edges of letters to look smooth.
	shadeSteps = 5
	maxShades  = 256 // in a PNG's palette
)

// withFewShades keeps only a few shades between each tile's two colours, which makes
// the file far smaller. A screen with too many colours for that stays as it is.
func withFewShades(canvas *image.RGBA, tiles []tile) image.Image {
	var shades color.Palette
	for _, t := range tiles {
		for step := range shadeSteps + 1 {
			var shade color.Color = shadeBetween(t.bg, t.fg, step)
			if !slices.Contains(shades, shade) {
				shades = append(shades, shade)
			}
		}
		if len(shades) > maxShades {
			return canvas
		}
	}
	paletted := image.NewPaletted(canvas.Rect, shades)
	draw.Draw(paletted, canvas.Rect, canvas, image.Point{}, draw.Src)
	return paletted
}

func shadeBetween(from, to color.RGBA, step int) color.RGBA {
	between := func(a, b uint8) uint8 { return uint8(int(a) + (int(b)-int(a))*step/shadeSteps) }
	return color.RGBA{R: between(from.R, to.R), G: between(from.G, to.G), B: between(from.B, to.B), A: 0xff}
}
