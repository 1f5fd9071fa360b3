package words

import (
	"hash/maphash"
	"unicode/utf8"
)

// prefixMark begins the tokens that stand for every word with the same first
// one or two characters. Merging the lists of all those words would take
// longer than a keystroke allows.
const prefixMark = '_'

// A Set collects the distinct tokens of some texts: each word, its parts and
// short prefixes, and each pair of neighbouring unspaced characters. The index
// then does its work once for a token, however often it occurs.
type Set struct {
	cutter
	tokens []byte
	seed   maphash.Seed
	hashes []uint64 // an open-addressed table, where 0 is free
	count  int
}

// Add adds the tokens of text.
func (s *Set) Add(text string) {
	if s.hashes == nil {
		s.seed, s.hashes = maphash.MakeSeed(), make([]uint64, 1<<10)
	}
	var buffer [maxToken]byte
	pair, pairEnd := buffer[:0], -1
	for s.reset(text, 0); s.next(); {
		if !s.unspaced {
			if len(s.parts) > 0 {
				s.eachPart(s.addWord)
			}
			s.addWord(s.word)
			continue
		}
		s.add(s.word)
		if s.start == pairEnd {
			s.add(append(pair, s.word...))
		}
		pair, pairEnd = append(pair[:0], s.word...), s.end
	}
	s.text = ""
}

func (s *Set) addWord(word []byte) {
	if !s.add(clip(word)) {
		return
	}
	var buffer [1 + 2*utf8.UTFMax]byte
	_, one := utf8.DecodeRune(word)
	_, two := utf8.DecodeRune(word[one:])
	prefix := append(append(buffer[:0], prefixMark), word[:one+two]...)
	if s.add(prefix) {
		s.add(prefix[:1+one])
	}
}

// add reports whether the token is new.
func (s *Set) add(token []byte) bool {
	if !place(s.hashes, maphash.Bytes(s.seed, token)|1<<63) {
		return false
	}
	s.tokens = append(append(s.tokens, token...), ' ')
	if s.count++; s.count*3 > len(s.hashes) {
		larger := make([]uint64, len(s.hashes)*2)
		for _, hash := range s.hashes {
			if hash != 0 {
				place(larger, hash)
			}
		}
		s.hashes = larger
	}
	return true
}

func place(table []uint64, hash uint64) bool {
	mask := uint64(len(table) - 1)
	for i := hash & mask; table[i] != hash; i = (i + 1) & mask {
		if table[i] == 0 {
			table[i] = hash
			return true
		}
	}
	return false
}

// Take returns the tokens with a space after each, and empties the set.
func (s *Set) Take() string {
	tokens := string(s.tokens)
	if len(s.hashes) > 1<<16 { // too large to keep for the next text
		*s = Set{}
	}
	clear(s.hashes)
	s.tokens, s.count = s.tokens[:0], 0
	return tokens
}
