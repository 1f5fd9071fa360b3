package words

import (
	"hash/maphash"
	"unicode/utf8"
)

// Looking up a prefix merges the lists of all the tokens that begin with it.
// Two kinds of marked token keep those few enough for a keystroke.
const (
	// prefixMark ends the token for all words with the same first one or two
	// characters. It is no part of UTF-8, so that token sorts right after them.
	prefixMark = "\xfe"
	// nameMark begins the token for a whole name with parts, if it is longer than
	// shortWord. Thousands begin with "get" or "test", and their parts find them.
	nameMark  = "__"
	shortWord = 4
)

// ShortPrefixes returns the first character of a token and its first two, where a query may ask for those as prefixes.
func ShortPrefixes(token []byte) (one, two []byte) {
	first, size := utf8.DecodeRune(token)
	if first == rune(nameMark[0]) || isUnspacedLetter(first) || isHangul(first) {
		return nil, nil
	}
	if size == len(token) {
		return token, nil
	}
	_, second := utf8.DecodeRune(token[size:])
	return token[:size], token[:size+second]
}

// PrefixToken returns the token that stands for all those with one of the [ShortPrefixes].
func PrefixToken(prefix string) string { return prefix + prefixMark }

const (
	// blockSize is about how many bytes of text are cut at a time.
	blockSize = 1024
	// maxRun is the longest run that is remembered. A longer one seldom comes again.
	maxRun = 48
)

// A Dictionary numbers the tokens of texts: each word, its parts, and each pair
// of neighbouring unspaced characters. Its zero value is ready.
//
// A first build spends more time here than anywhere else. So a text is only
// split into runs, at its ASCII spaces and punctuation, and a run is taken apart
// just the first time that it comes. Each step is a loop of its own over a block
// of text, in which the processor has little to guess and can wait for many loads at once.
type Dictionary struct {
	scanner
	seed    maphash.Seed
	entries []entry // a hash table of runs and tokens
	filled  int
	lists   []uint32 // the tokens of the runs that have several
	tokens  uint32
	// Every token is in one of these lists. The fresh ones are not sorted yet.
	sorted, fresh tokenList

	uses  []Use
	spare []byte
	// block has the runs of the block in hand.
	block struct {
		edges   [blockSize + 2]uint32
		hashes  [blockSize/2 + 1]uint64
		entries [blockSize/2 + 1]entry
	}
}

// An entry is a run or a token, which is known by its hash alone.
type entry struct {
	hash uint64
	// If count is 1, first is the token. Otherwise it is where they begin in lists.
	first, count uint32
}

// A Use is a token, and about where in a text it stands.
type Use struct{ Token, At uint32 }

// Size is how many runs and tokens it knows.
func (d *Dictionary) Size() int { return d.filled }

// Cut visits the tokens of text in order, some at a time.
func (d *Dictionary) Cut(text string, visit func([]Use)) {
	if d.entries == nil {
		d.seed = maphash.MakeSeed()
		d.entries = make([]entry, 256)
	}
	edges, hashes, entries := &d.block.edges, &d.block.hashes, &d.block.entries
	for start := 0; start < len(text); {
		var runs int
		runs, start = findRuns(text, start, edges)
		for i := range runs {
			hashes[i] = maphash.String(d.seed, text[edges[2*i]:edges[2*i+1]])
		}
		for i, hash := range hashes[:runs] {
			entries[i] = d.entries[hash&uint64(len(d.entries)-1)]
		}
		d.uses = d.uses[:0]
		for i, hash := range hashes[:runs] {
			at := edges[2*i]
			e := entries[i]
			if e.hash != hash {
				e = *d.find(hash)
			}
			switch {
			case e.count == 1:
				d.uses = append(d.uses, Use{e.first, at})
			case e.hash == 0:
				d.learn(text[at:edges[2*i+1]], hash, at)
			default:
				for _, token := range d.lists[e.first:][:e.count] {
					d.uses = append(d.uses, Use{token, at})
				}
			}
		}
		visit(d.uses)
	}
	d.text = ""
}

// findRuns fills edges with the start and the end of each run in a block of text.
func findRuns(text string, start int, edges *[blockSize + 2]uint32) (runs, end int) {
	end = min(start+blockSize, len(text))
	var count, inRun uint32
	for i, b := range []byte(text[start:end]) {
		edges[count] = uint32(start + i)
		now := uint32(runBytes[b] & 1)
		count += now ^ inRun
		inRun = now
	}
	if inRun == 1 {
		for end < len(text) && runBytes[text[end]] == '1' {
			end++
		}
		edges[count] = uint32(end)
		count++
	}
	return int(count / 2), end
}

// runBytes has a 1 for each byte that may be part of a word: digits, letters, and all that is not ASCII.
const runBytes = "000000000000000000000000000000000000000000000000" + "1111111111" + "0000000" +
	"11111111111111111111111111" + "000000" + "11111111111111111111111111" + "00000" +
	"1111111111111111111111111111111111111111111111111111111111111111" +
	"1111111111111111111111111111111111111111111111111111111111111111"

// find returns the entry with a hash, or the empty one where it belongs.
func (d *Dictionary) find(hash uint64) *entry {
	for i := hash; ; i++ {
		if e := &d.entries[i&uint64(len(d.entries)-1)]; e.hash == hash || e.hash == 0 {
			return e
		}
	}
}

func (d *Dictionary) insert(e entry) {
	if 4*d.filled >= 3*len(d.entries) {
		old := d.entries
		d.entries = make([]entry, 2*len(old))
		for _, each := range old {
			if each.hash != 0 {
				*d.find(each.hash) = each
			}
		}
	}
	*d.find(e.hash) = e
	d.filled++
}

// learn adds the uses of a new run, and remembers its tokens.
func (d *Dictionary) learn(run string, hash uint64, at uint32) {
	from := len(d.uses)
	d.takeApart(run, at)
	if len(run) > maxRun || d.find(hash).hash != 0 { // A plain word is its own token.
		return
	}
	uses := d.uses[from:]
	e := entry{hash: hash, first: uint32(len(d.lists)), count: uint32(len(uses))}
	for i := range uses {
		uses[i].At = at // It is the same every time.
		if len(uses) == 1 {
			e.first = uses[i].Token
		} else {
			d.lists = append(d.lists, uses[i].Token)
		}
	}
	d.insert(e)
}

func (d *Dictionary) takeApart(run string, at uint32) {
	add := func(token []byte) {
		if len(token) > 0 {
			d.uses = append(d.uses, Use{d.number(token), at + uint32(d.start)})
		}
	}
	var pair []byte // the last unspaced character, which may begin a pair
	pairEnd := -1
	for d.reset(run, 0); d.next(); {
		d.eachPart(func(part []byte) { add(clip(part)) })
		if isName := len(d.parts) > 0 && len(d.word) > shortWord && len(d.word) <= maxName; isName {
			d.spare = append(append(d.spare[:0], nameMark...), clip(d.word)...)
			add(d.spare)
		} else {
			add(clip(d.word))
		}
		if !d.unspaced {
			continue
		}
		if d.start == pairEnd {
			add(append(pair, d.word...))
		}
		pair = append(pair[:0], d.word...)
		pairEnd = d.end
	}
}

// number returns a token's number, which it gives out if the token is new.
func (d *Dictionary) number(token []byte) uint32 {
	hash := maphash.Bytes(d.seed, token)
	if utf8.RuneCount(token) < len(token) { // Beyond ASCII, a run of the same bytes may have other tokens.
		hash = ^hash
	}
	if e := d.find(hash); e.hash != 0 {
		return e.first
	}
	number := d.tokens
	d.tokens++
	d.fresh = d.fresh.add(token, number)
	d.insert(entry{hash: hash, first: number, count: 1})
	return number
}

// Len is how many tokens have a number.
func (d *Dictionary) Len() int { return int(d.tokens) }
