package textfile

import (
	"os"
	"path/filepath"
	"testing"
)

func TestEveryEncodingWithAMarkReadsAsUTF8(t *testing.T) {
	for encoding, saved := range map[string]string{
		"UTF-8":        "aé",
		"marked UTF-8": "\ufeffaé",
		"UTF-16LE":     "\xff\xfea\x00\xe9\x00",
		"UTF-16BE":     "\xfe\xff\x00a\x00\xe9",
	} {
		path := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(path, []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		if text, err := Read(path); err != nil || string(text) != "aé" {
			t.Errorf("%s read as %q, %v", encoding, text, err)
		}
	}
}

func TestTrimBOMKeepsEveryOtherByte(t *testing.T) {
	if got := string(TrimBOM([]byte("\ufeff\xff\ufeff"))); got != "\xff\ufeff" {
		t.Errorf("got %q", got)
	}
}
