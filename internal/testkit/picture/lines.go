package picture

import (
	"image"
	"image/color"
	"image/draw"
	"math"
)

// arms gives the thickness in pixels of a line's arms: left, right, up and down.
var arms = map[rune]string{
	'─': "1100", '│': "0011", '┌': "0101", '┐': "1001", '└': "0110", '┘': "1010",
	'├': "0111", '┤': "1011", '┬': "1101", '┴': "1110", '┼': "1111", '╴': "1000", '╶': "0100",
	'━': "3300", '┃': "0033", '┏': "0303", '┓': "3003", '┗': "0330", '┛': "3030",
	'┣': "0333", '┫': "3033", '┳': "3303", '┻': "3330", '╋': "3333", '╸': "3000", '╺': "0300",
}

// corners gives the direction from a rounded corner to the centre of its arc.
var corners = map[rune]image.Point{'╭': {1, 1}, '╮': {-1, 1}, '╰': {1, -1}, '╯': {-1, -1}}

const (
	midX = cellWidth / 2
	midY = cellHeight / 2
)

// shapeOf returns the mask of a line or a block, or nil for any other character.
func shapeOf(r rune) *image.Alpha {
	if thicknesses, ok := arms[r]; ok {
		return lineMask(thicknesses)
	}
	if toward, ok := corners[r]; ok {
		return cornerMask(toward)
	}
	switch {
	case r == '▀':
		return maskOf(image.Rect(0, 0, cellWidth, midY))
	case r == '▐':
		return maskOf(image.Rect(midX, 0, cellWidth, cellHeight))
	case r == '⏸': // The fonts lack it.
		return maskOf(image.Rect(2, 7, 5, baseline), image.Rect(7, 7, 10, baseline))
	case r >= '▁' && r <= '█':
		eighths := int(r-'▁') + 1
		return maskOf(image.Rect(0, cellHeight-cellHeight*eighths/8, cellWidth, cellHeight))
	case r >= '▉' && r <= '▏':
		eighths := int('▏'-r) + 1
		return maskOf(image.Rect(0, 0, cellWidth*eighths/8, cellHeight))
	}
	return nil
}

func lineMask(thicknesses string) *image.Alpha {
	const left, right, up, down = 0, 1, 2, 3
	var bars []image.Rectangle
	for direction, digit := range thicknesses {
		thickness := int(digit - '0')
		if thickness == 0 {
			continue
		}
		// An arm is a square at the centre, stretched to one edge.
		bar := image.Rect(midX, midY, midX+1, midY+1).Inset(-(thickness / 2))
		switch direction {
		case left:
			bar.Min.X = 0
		case right:
			bar.Max.X = cellWidth
		case up:
			bar.Min.Y = 0
		case down:
			bar.Max.Y = cellHeight
		}
		bars = append(bars, bar)
	}
	return maskOf(bars...)
}

// cornerMask shades each pixel by its distance from the arc.
func cornerMask(toward image.Point) *image.Alpha {
	const radius = midX - 1
	mask := maskOf()
	for y := range cellHeight {
		for x := range cellWidth {
			// Past the arc's centre, the distance is to a straight line.
			dx := max(radius-(x-midX)*toward.X, 0)
			dy := max(radius-(y-midY)*toward.Y, 0)
			distance := math.Abs(math.Hypot(float64(dx), float64(dy)) - radius)
			mask.SetAlpha(x, y, color.Alpha{A: uint8(255 * max(1-distance, 0))})
		}
	}
	return mask
}

// maskOf returns the mask of one cell, with the bars filled.
func maskOf(bars ...image.Rectangle) *image.Alpha {
	mask := image.NewAlpha(image.Rect(0, 0, cellWidth, cellHeight))
	for _, bar := range bars {
		draw.Draw(mask, bar, image.Opaque, image.Point{}, draw.Src)
	}
	return mask
}
