package words

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"iter"
	"slices"
)

// tokenList holds tokens side by side, so that a pass over them reads memory in
// order. Each is a byte for its length, its text, and four bytes for its number.
type tokenList []byte

func (l tokenList) add(token []byte, number uint32) tokenList {
	l = append(append(l, byte(len(token))), token...)
	return binary.LittleEndian.AppendUint32(l, number)
}

func (l tokenList) cut() (token []byte, number uint32, rest tokenList) {
	end := 1 + int(l[0])
	return l[1:end], binary.LittleEndian.Uint32(l[end:]), l[end+4:]
}

// Sorted returns all tokens with their numbers, in the order of their bytes. They are valid until its next call.
func (d *Dictionary) Sorted() iter.Seq2[[]byte, uint32] {
	d.mergeFresh()
	return func(yield func([]byte, uint32) bool) {
		for rest := d.sorted; len(rest) > 0; {
			token, number, next := rest.cut()
			if !yield(token, number) {
				return
			}
			rest = next
		}
	}
}

// mergeFresh sorts the tokens that are new, and merges them with the others.
func (d *Dictionary) mergeFresh() {
	type key struct {
		head uint64 // the first bytes, which settle most comparisons
		at   int
	}
	var keys []key
	for rest := d.fresh; len(rest) > 0; {
		token, _, next := rest.cut()
		var head [8]byte
		copy(head[:], token)
		keys = append(keys, key{binary.BigEndian.Uint64(head[:]), len(d.fresh) - len(rest)})
		rest = next
	}
	slices.SortFunc(keys, func(a, b key) int {
		if a.head != b.head {
			return cmp.Compare(a.head, b.head)
		}
		first, _, _ := d.fresh[a.at:].cut()
		second, _, _ := d.fresh[b.at:].cut()
		return bytes.Compare(first, second)
	})
	old := d.sorted
	merged := make(tokenList, 0, len(old)+len(d.fresh))
	for _, k := range keys {
		token, number, _ := d.fresh[k.at:].cut()
		later := old
		for len(later) > 0 {
			other, _, next := later.cut()
			if bytes.Compare(other, token) > 0 {
				break
			}
			later = next
		}
		merged = append(merged, old[:len(old)-len(later)]...).add(token, number)
		old = later
	}
	merged = append(merged, old...)
	d.sorted = merged
	d.fresh = d.fresh[:0]
}
