package diff

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hailmux/hailmux/internal/api"
)

const (
	// pairingReach is how many added lines are tried as the successor of a removed one.
	pairingReach = 8
	// maxComparisons bounds the work on two lines. Past it, all between their common ends counts as changed.
	maxComparisons = 1 << 16
)

// pairLines finds the added line that replaces each removed one, and maps both ways.
func pairLines(lines []api.PatchLine) map[int]int {
	partners := map[int]int{}
	for start := 0; start < len(lines); {
		firstAdded := endOfRun(lines, start, Removed)
		end := endOfRun(lines, firstAdded, Added)
		free := firstAdded
		for removed := start; removed < firstAdded && free < end; removed++ {
			offset, found := firstAlike(lines[removed].Text, lines[free:min(end, free+pairingReach)])
			asManyLeft := firstAdded-removed == end-free
			if found || asManyLeft {
				partners[removed] = free + offset
				partners[free+offset] = removed
				free += offset + 1
			}
		}
		start = max(end, start+1)
	}
	return partners
}

func endOfRun(lines []api.PatchLine, i int, kind string) int {
	for i < len(lines) && lines[i].Kind == kind {
		i++
	}
	return i
}

// firstAlike finds a line whose ends have a third of the shorter one in common with text.
func firstAlike(text string, lines []api.PatchLine) (index int, found bool) {
	own := []byte(strings.TrimSpace(text))
	for i, line := range lines {
		other := []byte(strings.TrimSpace(line.Text))
		head, tail := commonEnds(own, other)
		if 3*(head+tail) > min(len(own), len(other)) {
			return i, true
		}
	}
	return 0, false
}

// commonEnds counts the items that two lists share at their start, and then at their end.
func commonEnds[T comparable](a, b []T) (head, tail int) {
	shorter := min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}

// markWords flags the words of text that other lacks. In lines that share little, none stands out.
func markWords(text, other string, looks []look) {
	words := splitWords(text)
	kept := keptWords(words, splitWords(other))
	shared := 0
	for i, word := range words {
		if kept[i] {
			shared += len(strings.TrimSpace(word))
		}
	}
	if 3*shared < min(inkLength(text), inkLength(other)) {
		return
	}
	for i, word := range words {
		joinsChanges := word == " " && 0 < i && i+1 < len(words) && !kept[i-1] && !kept[i+1]
		if !kept[i] || joinsChanges {
			setFlag(looks[:len(word)], changedFlag)
		}
		looks = looks[len(word):]
	}
}

func inkLength(text string) int { return len(text) - strings.Count(text, " ") }

func setFlag(looks []look, flag look) {
	for i := range looks {
		looks[i] |= flag
	}
}

// splitWords cuts text into words and single other characters.
func splitWords(text string) (words []string) {
	for text != "" {
		length := len(text) - len(strings.TrimLeftFunc(text, isInWord))
		if length == 0 {
			_, length = utf8.DecodeRuneInString(text)
		}
		words = append(words, text[:length])
		text = text[length:]
	}
	return words
}

// isInWord is false for the scripts that put no spaces between words.
func isInWord(r rune) bool {
	return r == '_' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// keptWords says which words belong to a longest sequence that other has too.
func keptWords(words, other []string) []bool {
	kept := make([]bool, len(words))
	head, tail := commonEnds(words, other)
	for i := range kept {
		kept[i] = i < head || i >= len(words)-tail
	}
	a := words[head : len(words)-tail]
	b := other[head : len(other)-tail]
	if len(a)*len(b) > maxComparisons {
		return kept
	}
	longest := commonLengths(a, b)
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] == b[j]:
			kept[head+i] = true
			i++
			j++
		case longest[i+1][j] >= longest[i][j+1]:
			i++
		default:
			j++
		}
	}
	return kept
}

// commonLengths returns, at [i][j], the length of the longest sequence in both a[i:] and b[j:].
func commonLengths(a, b []string) [][]int {
	longest := make([][]int, len(a)+1)
	longest[len(a)] = make([]int, len(b)+1)
	for i := len(a) - 1; i >= 0; i-- {
		longest[i] = make([]int, len(b)+1)
		for j := len(b) - 1; j >= 0; j-- {
			if a[i] == b[j] {
				longest[i][j] = longest[i+1][j+1] + 1
			} else {
				longest[i][j] = max(longest[i+1][j], longest[i][j+1])
			}
		}
	}
	return longest
}
