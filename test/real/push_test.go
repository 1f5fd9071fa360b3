//go:build real

package real

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/hailmux/hailmux/internal/testkit"
)

// pushExample is the manual's config, before and after the address of its server.
var pushExample = regexp.MustCompile("(?s)```toml\n(\\[notify\\][^`]*)https://ntfy\\.example\\.com([^`]*)```")

func TestTheManualsExamplePushesToAPhone(t *testing.T) {
	t.Parallel()
	pushed := make(chan map[string]string, 8)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var message map[string]string
		if err := json.NewDecoder(r.Body).Decode(&message); err != nil || r.Method != http.MethodPost {
			t.Errorf("a %s came with %v", r.Method, err)
		}
		pushed <- message
	}))
	defer server.Close()
	h := testkit.New(t)
	example := pushExample.FindStringSubmatch(h.Read(filepath.Join(testkit.Checkout(), "docs/attention.md")))
	if example == nil {
		t.Fatal("the manual has no such example")
	}
	h.Configure(example[1] + server.URL + example[2])

	const command = `echo "$(date)" '@a' \n`
	h.Run("send", h.Open("claude", "--name", "fix"), "[run "+command+"]")
	h.Eventually("a push should come", func() bool { return len(pushed) > 0 })
	want := map[string]string{"topic": "agents", "title": "fix asks", "message": "Bash: " + command}
	if got := <-pushed; !maps.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
