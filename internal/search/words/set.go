package words

import "unicode/utf8"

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

// ShardOf returns a token's shard.
func ShardOf[T string | []byte](token T) int {
	first := 0
	for token[first] == prefixMark {
		first++
	}
	return int(token[first] % Shards)
}

// Tokens is tokens by shard, with a space after each.
type Tokens [Shards]string

// Size is their length in bytes.
func (t *Tokens) Size() (size int) {
	for _, shard := range t {
		size += len(shard)
	}
	return size
}

const seenBits = 15

// A Set collects the tokens of some texts: each word, its parts and
// short prefixes, and each pair of neighbouring unspaced characters. The index
// then does its work once for a token, however often it occurs.
type Set struct {
	scanner
	tokens [Shards][]byte
	// seen has the hash of the last token to fall in each slot. A token that
	// was pushed out is added again, which does no harm.
	seen *[1 << seenBits]uint64
	// hasPrefixTokens has the pairs of ASCII characters whose prefix tokens were added.
	hasPrefixTokens [1 << 14]bool
}

// Add adds the tokens of text.
func (s *Set) Add(text string) {
	if s.seen == nil {
		s.seen = new([1 << seenBits]uint64)
	}
	var buffer [maxToken]byte
	pair := buffer[:0] // the last unspaced character, which may begin a pair
	pairEnd := -1
	s.reset(text, 0)
	for s.nextUnseen() {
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
		pair = append(pair[:0], s.word...)
		pairEnd = s.end
	}
	s.text = ""
}

// nextUnseen first steps over the lower-case ASCII words that the set has, as
// most words of most texts are, without copying them.
func (s *Set) nextUnseen() bool {
	text := s.text
	i := s.end
	for {
		for i < len(text) && text[i] < utf8.RuneSelf && asciiClass(text[i]) == classGap {
			i++
		}
		s.end = i
		hash := hashSeed
		for ; i < len(text) && isLowerOrDigit(text[i]); i++ {
			hash = mix(hash, text[i])
		}
		isPlainWord := i > s.end && (i == len(text) || !mayContinueWord(text[i]))
		if !isPlainWord || *s.slot(hash) != hash {
			return s.next()
		}
	}
}

const hashSeed uint64 = 0xcbf29ce484222325

func mix(hash uint64, b byte) uint64 { return (hash ^ uint64(b)) * 0x9e3779b97f4a7c15 }

func (s *Set) slot(hash uint64) *uint64 { return &s.seen[hash>>(64-seenBits)] }

// addName adds a word that has parts.
func (s *Set) addName() {
	s.eachPart(s.addWord)
	if len(s.word) <= shortWord || len(s.word) > maxName {
		s.addWord(s.word)
		return
	}
	var buffer [len(nameMark) + maxToken]byte
	token := append(buffer[:0], nameMark...)
	token = append(token, clip(s.word)...)
	s.add(token)
}

// addWord adds a word, and the tokens for its first one and two characters.
func (s *Set) addWord(word []byte) {
	if len(word) == 0 {
		return
	}
	if isNew := s.add(clip(word)); !isNew {
		return
	}
	if len(word) > 1 && word[0]|word[1] < utf8.RuneSelf {
		hasPrefixTokens := &s.hasPrefixTokens[int(word[0])<<7|int(word[1])]
		if *hasPrefixTokens {
			return
		}
		*hasPrefixTokens = true
	}
	var buffer [1 + 2*utf8.UTFMax]byte
	_, one := utf8.DecodeRune(word)
	_, two := utf8.DecodeRune(word[one:])
	prefix := append(buffer[:0], prefixMark)
	prefix = append(prefix, word[:one+two]...)
	if isNew := s.add(prefix); isNew {
		s.add(prefix[:1+one])
	}
}

// add adds a token, unless the set is known to have it.
func (s *Set) add(token []byte) (isNew bool) {
	hash := hashSeed
	for _, b := range token {
		hash = mix(hash, b)
	}
	slot := s.slot(hash)
	if *slot == hash {
		return false
	}
	shard := &s.tokens[ShardOf(token)]
	*slot = hash
	*shard = append(*shard, token...)
	*shard = append(*shard, ' ')
	return true
}

// Take returns the tokens, and empties the set.
func (s *Set) Take() (tokens Tokens) {
	for i, shard := range s.tokens {
		tokens[i] = string(shard)
		s.tokens[i] = shard[:0]
	}
	if tokens.Size() > 0 {
		clear(s.seen[:])
		clear(s.hasPrefixTokens[:])
	}
	return tokens
}
