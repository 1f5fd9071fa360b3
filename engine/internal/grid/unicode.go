package grid

import (
	"sync/atomic"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
	"github.com/clipperhouse/uax29/v2/graphemes"
)

// Width is the number of columns that text without control codes covers.
func Width(text string) int { return displaywidth.String(text) }

// A Class is what printing needs to know of a rune.
type Class uint8

const (
	classWidth Class = 3
	// MayJoinPrevious marks a rune that may continue the grapheme before it.
	MayJoinPrevious Class = 4
	// MayJoinNext marks a rune that an ordinary rune may continue.
	MayJoinNext Class = 8
)

// Width is the number of columns that the rune covers on its own.
func (c Class) Width() int { return int(c & classWidth) }

const pageSize = 128

// classes is filled a page at a time, as runes are met: asking the Unicode
// libraries for every rune is slow, and a full table would slow every start.
var classes [(utf8.MaxRune + 1) / pageSize]atomic.Pointer[[pageSize]Class]

// ClassOf returns the class of a valid rune.
func ClassOf(r rune) Class {
	page := classes[uint32(r)/pageSize].Load()
	if page == nil {
		page = classifyPage(r)
	}
	return page[uint32(r)%pageSize]
}

func classifyPage(member rune) *[pageSize]Class {
	page := new([pageSize]Class)
	for i := range page {
		page[i] = classify(member&^(pageSize-1) + rune(i))
	}
	classes[member/pageSize].Store(page)
	return page
}

func classify(r rune) Class {
	if r >= 0x7f && r < 0xa0 { // These are DEL and the C1 control codes.
		return 0
	}
	// A Hangul syllable both takes every kind of trailing rune and follows
	// every kind of leading one; only flags and final jamo need their like.
	const syllable = "가"
	s := string(r)
	class := Class(displaywidth.Rune(r))
	if oneGrapheme(syllable+s) || oneGrapheme(s+s) {
		class |= MayJoinPrevious
	}
	// Joiners link pictographs, and viramas link consonants.
	links := class&MayJoinPrevious != 0 && (oneGrapheme("👩"+s+"👩") || oneGrapheme("क"+s+"क"))
	if links || oneGrapheme(s+syllable) {
		class |= MayJoinNext
	}
	return class
}

func oneGrapheme(s string) bool { return len(graphemes.FromString(s).First()) == len(s) }
