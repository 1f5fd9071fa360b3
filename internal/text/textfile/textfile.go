// Package textfile turns a file that a person saved into UTF-8.
package textfile

import (
	"bytes"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read returns a file's text. A byte order mark, of UTF-8 or UTF-16, is obeyed and dropped.
func Read(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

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
