package words

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// A word of so many letters may have one slip, or two.
const (
	oneSlipFrom  = 4
	twoSlipsFrom = 8
)

// Split returns the plain words of text: the parts of its names, and its unspaced characters in pairs.
func Split(text string) (list []string) {
	last, lastEnd := "", -1 // the last unspaced character
	for c := (scanner{text: text}); c.next(); {
		word := string(c.word)
		switch {
		case c.unspaced && c.start == lastEnd:
			if list[len(list)-1] == last {
				list = list[:len(list)-1]
			}
			list = append(list, last+word)
		case len(c.parts) > 0 && len(word) > shortWord && len(word) <= maxName:
			c.eachPart(func(part []byte) { list = append(list, string(part)) })
		default:
			list = append(list, word)
		}
		if c.unspaced {
			last, lastEnd = word, c.end
		}
	}
	return list
}

// Respellings returns a lookup of the words that one of [Split] may be a typo for.
// To read few tokens, it takes a slip in the first letter for the only one.
func Respellings(word string) Lookup {
	letters := []rune(word)
	if len(letters) < oneSlipFrom || len(word) > maxToken || !unicode.IsLetter(letters[0]) {
		return nil
	}
	allowed := 1
	if len(letters) >= twoSlipsFrom {
		allowed = 2
	}
	own := letterSet([]byte(word))
	isNear := func(token []byte) bool {
		// Most tokens fail these, which are far cheaper.
		longer := utf8.RuneCount(token) - len(letters)
		if max(longer, -longer) > allowed || bits.OnesCount64(own^letterSet(token)) > 2*allowed || !utf8.Valid(token) {
			return false
		}
		slips := Slips(word, string(token))
		return slips > 0 && slips <= allowed
	}
	first, rest := string(letters[0]), string(letters[1:])
	lookup := Lookup{
		{Token: first, Prefix: true, Picks: isNear},
		{Token: rest},
		{Token: string(letters[1]) + first + string(letters[2:]), Picks: isNear},
	}
	for letter := 'a'; letter <= 'z'; letter++ {
		if letter != letters[0] {
			lookup = append(lookup, Probe{Token: string(letter) + rest}, Probe{Token: string(letter) + word})
		}
	}
	return lookup
}

// letterSet has a bit for each letter of a word.
func letterSet(word []byte) (set uint64) {
	for _, r := range string(word) {
		set |= 1 << (r % 64)
	}
	return set
}

// Slips counts the letters that are wrong, missing or extra. Two that have changed places count as one.
func Slips(typed, meant string) int {
	slips := levenshtein.ComputeDistance(typed, meant)
	letters := []rune(typed)
	for i := 1; i < len(letters) && slips > 1; i++ {
		if strings.Contains(meant, string([]rune{letters[i], letters[i-1]})) {
			swapped := slices.Clone(letters)
			slices.Reverse(swapped[i-1 : i+1])
			slips = min(slips, 1+levenshtein.ComputeDistance(string(swapped), meant))
		}
	}
	return slips
}
