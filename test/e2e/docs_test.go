package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/hailmux/hailmux/internal/testkit"
)

// An example is a block of shell in the manual whose first line is "# example".
var example = regexp.MustCompile("(?ms)^```sh\n(# example.*?)^```")

func TestExamplesInTheManualRun(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob("../../docs/*.md")
	front, _ := filepath.Glob("../../*.md")
	found := 0
	for _, page := range append(front, pages...) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Error(err)
		}
		for i, block := range example.FindAllSubmatch(text, -1) {
			found++
			t.Run(fmt.Sprint(filepath.Base(page), "-", i+1), func(t *testing.T) {
				t.Parallel()
				h := testkit.New(t)
				h.Must(h.Program("sh", "-exc", string(block[1])))
			})
		}
	}
	if found == 0 {
		t.Error("the manual has no example")
	}
}
