package terminal

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAToolThatNeedsUTF16GetsItWithItsMark(t *testing.T) {
	path := filepath.Join(t.TempDir(), "copied")
	tool := clipboardTool{argv: []string{"tee", path}, utf16: true}
	if err := tool.copy(t.Context(), "é😀"); err != nil {
		t.Fatal(err)
	}
	const want = "\xff\xfe" + "\xe9\x00" + "\x3d\xd8\x00\xde"
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Errorf("the tool read % x", got)
	}
}
