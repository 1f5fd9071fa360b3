package widget

import "image"

// Buttons are the parts of a picture that a click presses, each with what it stands for.
// A view adds them as it draws, and sets them to nil before the next picture.
type Buttons[T any] []button[T]

type button[T any] struct {
	area  image.Rectangle
	value T
}

// Add makes a button of width cells on line y, from column x.
func (b *Buttons[T]) Add(x, y, width int, value T) {
	*b = append(*b, button[T]{area: image.Rect(x, y, x+width, y+1), value: value})
}

// At returns what the button at a cell stands for, if there is one.
func (b Buttons[T]) At(x, y int) (value T, found bool) {
	for _, each := range b {
		if image.Pt(x, y).In(each.area) {
			return each.value, true
		}
	}
	return value, false
}
