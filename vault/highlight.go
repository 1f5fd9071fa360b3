package vault

import "github.com/hailmux/hailmux/vault/internal/words"

// Highlight returns the places in text that match a word or phrase of a query
// that is being typed, in order.
func Highlight(query, text string) []Range {
	return highlight(parseQuery(Query{Text: query, Typing: true}).terms, text)
}

func highlight(terms []words.Term, text string) []Range {
	var places []Range
	words.Find(terms, text, func(start, end int) bool {
		places = append(places, Range{start, end})
		return true
	})
	return places
}
