package plain

import (
	"fmt"
	"unicode/utf8"
)

// JSON gives encoded JSON the same meaning without the control codes that it
// may hold as they are: DEL, the C1 codes, and the marks that reorder text. A
// byte that is not UTF-8 becomes U+FFFD, as it does for Go's decoder.
func JSON(data []byte) []byte {
	var escaped []byte
	done := 0 // how much of data is in escaped
	for i := 0; i < len(data); {
		if data[i] < 0x7f {
			i++
			continue
		}
		r, size := utf8.DecodeRune(data[i:])
		isBroken := r == utf8.RuneError && size == 1
		if isBroken || visible(r) != r {
			escaped = append(escaped, data[done:i]...)
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
			done = i + size
		}
		i += size
	}
	if escaped == nil {
		return data
	}
	return append(escaped, data[done:]...)
}
