package words

import (
	"hash/maphash"
	"unicode/utf8"
)

// Looking up a prefix merges the lists of all the tokens that begin with it.
// Two kinds of marked token keep those few enough for a keystroke.
const (
	// prefixMark begins a token for all words with the same first one or two characters.
	prefixMark = '_'
	// nameMark begins the token for a whole name with parts, if it is longer than
	// shortWord. Thousands begin with "get" or "test", and their parts find them.
	nameMark  = "__"
	shortWord = 4
)

// Shards is the number of groups that tokens fall into, by their first letter.
const Shards = 16

// Tokens is tokens by shard, with a space after each.
type Tokens [Shards]string

// Size is their length in bytes.
func (t *Tokens) Size() (size int) {
	for _, shard := range t {
		size += len(shard)
	}
	return size
}

// A Set collects the tokens of some texts: each word, its parts and
// short prefixes, and each pair of neighbouring unspaced characters. The index
// then does its work once for a token, however often it occurs.
type Set struct {
	cutter
	tokens [Shards][]byte
	// seen has the hash of the last token to fall in each slot. A token that
	// was pushed out is added again, which does no harm.
	seen *[1 << 14]uint64
	// begun has the pairs of ASCII characters whose prefix tokens were added.
	begun [1 << 14]bool
	seed  maphash.Seed
}

// Add adds the tokens of text.
func (s *Set) Add(text string) {
	if s.seen == nil {
		s.seed, s.seen = maphash.MakeSeed(), new([1 << 14]uint64)
	}
	var buffer [maxToken]byte
	pair, pairEnd := buffer[:0], -1
	for s.reset(text, 0); s.next(); {
		if !s.unspaced {
			if len(s.parts) > 0 {
				s.addName()
			} else {
				s.addWord(s.word)
			}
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

func (s *Set) addName() {
	s.eachPart(s.addWord)
	if len(s.word) <= shortWord || len(s.word) > maxName {
		s.addWord(s.word)
		return
	}
	var buffer [len(nameMark) + maxToken]byte
	s.add(append(append(buffer[:0], nameMark...), clip(s.word)...))
}

func (s *Set) addWord(word []byte) {
	if len(word) == 0 || !s.add(clip(word)) {
		return
	}
	if len(word) > 1 && word[0]|word[1] < utf8.RuneSelf {
		begun := &s.begun[int(word[0])<<7|int(word[1])]
		if *begun {
			return
		}
		*begun = true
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
	hash := maphash.Bytes(s.seed, token)
	slot := &s.seen[hash%uint64(len(s.seen))]
	if *slot == hash {
		return false
	}
	first := 0
	for token[first] == prefixMark {
		first++
	}
	shard := &s.tokens[token[first]%Shards]
	*slot, *shard = hash, append(append(*shard, token...), ' ')
	return true
}

// Take returns the tokens, and empties the set.
func (s *Set) Take() (tokens Tokens) {
	for i, shard := range s.tokens {
		tokens[i], s.tokens[i] = string(shard), shard[:0]
	}
	if tokens.Size() > 0 {
		clear(s.seen[:])
		clear(s.begun[:])
	}
	return tokens
}
