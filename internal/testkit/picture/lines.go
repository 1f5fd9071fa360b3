package picture

import (
	"image"
	"image/color"
	"image/draw"
	"math"
)

// arms gives the weight of a line's arms: left, right, up and down.
var arms = map[rune]string{
	'─': "1100", '│': "0011", '┌': "0101", '┐': "1001", '└': "0110", '┘': "1010",
	'├': "0111", '┤': "1011", '┬': "1101", '┴': "1110", '┼': "1111", '╴': "1000", '╶': "0100",
	'━': "3300", '┃': "0033", '┏': "0303", '┓': "3003", '┗': "0330", '┛': "3030",
	'┣': "0333", '┫': "3033", '┳': "3303", '┻': "3330", '╋': "3333", '╸': "3000", '╺': "0300",
}

// corners gives the direction from a rounded corner to the centre of its arc.
var corners = map[rune]image.Point{'╭': {1, 1}, '╮': {-1, 1}, '╰': {1, -1}, '╯': {-1, -1}}

// shape returns the mask of a line or a block, or nil for any other character.
func shape(r rune) *image.Alpha {
	const w, h, midX, midY = cellWidth, cellHeight, cellWidth / 2, cellHeight / 2
	mask := image.NewAlpha(image.Rect(0, 0, w, h))
	bar := func(x0, y0, x1, y1 int) {
		draw.Draw(mask, image.Rect(x0, y0, x1, y1), image.Opaque, image.Point{}, draw.Src)
	}
	switch weights, toward := arms[r], corners[r]; {
	case weights != "":
		for i, weight := range weights {
			if half := int(weight-'0') / 2; weight != '0' {
				box := [4]int{midX - half, midY - half, midX + half + 1, midY + half + 1}
				box[[]int{0, 2, 1, 3}[i]] = []int{0, w, 0, h}[i]
				bar(box[0], box[1], box[2], box[3])
			}
		}
	case toward != image.Point{}:
		const radius = midX - 1
		for i := range w * h {
			// Past the arc's centre the distance is to a straight line.
			dx, dy := max(radius-(i%w-midX)*toward.X, 0), max(radius-(i/w-midY)*toward.Y, 0)
			away := math.Abs(math.Hypot(float64(dx), float64(dy)) - radius)
			mask.SetAlpha(i%w, i/w, color.Alpha{uint8(255 * max(1-away, 0))})
		}
	case r == '▀':
		bar(0, 0, w, midY)
	case r == '▐':
		bar(midX, 0, w, h)
	case r >= '▁' && r <= '█':
		bar(0, h-h*int(r-'▀')/8, w, h)
	case r >= '▉' && r <= '▏':
		bar(0, 0, w*int('▐'-r)/8, h)
	default:
		return nil
	}
	return mask
}
