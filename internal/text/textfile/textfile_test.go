package textfile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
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
		if text, err := Read(path, 3); err != nil || string(text) != "aé" {
			t.Errorf("%s read as %q, %v", encoding, text, err)
		}
	}
}

func TestTrimBOMKeepsEveryOtherByte(t *testing.T) {
	if got := string(TrimBOM([]byte("\ufeff\xff\ufeff"))); got != "\xff\ufeff" {
		t.Errorf("got %q", got)
	}
}

func TestWhatIsNotTextIsRefusedByName(t *testing.T) {
	for encoding, saved := range map[string]string{
		"Windows-1251":            "ok\r\n\xcd\xe5\r\n",
		"marked, but Latin-1":     "\ufeffok\nGr\xf6\xdfe",
		"UTF-16 without a mark":   "\n\x00a\x00",
		"UTF-32":                  "\xff\xfe\x00\x00",
		"a character that is cut": "\n\xc3",
	} {
		_, err := Decode("the prompt", strings.NewReader(saved), 100)
		if !errors.Is(err, ErrNotText) || !strings.HasPrefix(err.Error(), "the prompt is not UTF-8 text (line ") {
			t.Errorf("%s: %v", encoding, err)
		}
	}
}

func TestAnEndlessInputIsRefusedAtTheLimit(t *testing.T) {
	_, err := Read("/dev/zero", 100<<10)
	if !errors.Is(err, ErrTooLarge) || err.Error() != "/dev/zero is over the limit of 100 KiB" {
		t.Errorf("got %v", err)
	}
}

func TestAStrayNULIsNamed(t *testing.T) {
	if err := Check("it", []byte("a\nb\x00\n")); err == nil || !strings.Contains(err.Error(), "line 2 has a NUL byte") {
		t.Errorf("got %v", err)
	}
}
