// Package textfile turns text that a person saved or piped in into UTF-8.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"github.com/docker/go-units"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The reasons to refuse an input. Each continues a sentence that begins with its name.
var (
	ErrTooLarge = errors.New("is over the limit")
	ErrNotText  = errors.New("is not UTF-8 text")
)

// Read is [Decode] for a file.
func Read(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Decode(path, file, limit)
}

// Decode reads text of at most limit bytes. A byte order mark, of UTF-8 or
// UTF-16, is obeyed and dropped. Any other encoding could only be guessed, so
// it is an error, which calls the input name.
func Decode(name string, input io.Reader, limit int) ([]byte, error) {
	decoded := transform.NewReader(input, unicode.BOMOverride(transform.Nop))
	text, err := io.ReadAll(io.LimitReader(decoded, int64(limit)+1))
	if err != nil {
		return nil, err
	}
	if len(text) > limit {
		return nil, fmt.Errorf("%s %w of %s", name, ErrTooLarge, units.CustomSize("%.4g %s", float64(limit), 1024, sizeUnits))
	}
	if err := Check(name, text); err != nil {
		return nil, err
	}
	return text, nil
}

// Check fails for what is not UTF-8 text, and calls that name. It is all that a
// caller needs who edits a file in place, and so must not convert it.
func Check(name string, text []byte) error {
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if !utf8.Valid(line) {
			return fmt.Errorf("%s %w (line %d); save it with the encoding UTF-8", name, ErrNotText, number)
		}
		// UTF-16 without a mark is valid UTF-8, with a NUL after each Latin letter.
		if bytes.IndexByte(line, 0) >= 0 {
			return fmt.Errorf("%s %w (line %d has a NUL byte); remove that, or save it with the encoding UTF-8", name, ErrNotText, number)
		}
	}
	return nil
}

var sizeUnits = []string{"bytes", "KiB", "MiB", "GiB"}

// TrimBOM drops a UTF-8 byte order mark and converts nothing. It is for callers
// that work with offsets into the file, such as those that edit it in place.
func TrimBOM(data []byte) []byte { return bytes.TrimPrefix(data, []byte("\ufeff")) }

// LineEnd returns the line end that a file uses, for lines that are added to it.
func LineEnd(data []byte) string {
	if bytes.Contains(data, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}
