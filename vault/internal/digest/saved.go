package digest

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/bounded"
	"github.com/hailmux/hailmux/internal/text/jsonl"
	"github.com/hailmux/hailmux/vault/internal/index"
)

// maxSaved is how much is read of a tool's result that has a file of its own.
const maxSaved = 2 << 20

// MayHaveSaved reports whether a line may stand for text that it does not hold.
func MayHaveSaved(f *index.File, line jsonl.Line) bool {
	return (f.HasSaved || line.End > f.Offset) && strings.Contains(line.View(), agent.SavedTag)
}

// ReadSaved puts each result that has a file of its own in the place of its
// preview, and returns how many bytes it has read. If the file is gone, the preview stays.
func ReadSaved(f *index.File, format *agent.Agent, record *agent.Record) (size int) {
	for i := range record.Messages {
		m := &record.Messages[i]
		if m.Saved == "" {
			continue
		}
		folder, name, isOwn := format.Transcripts.SavedFile(f.Path, m.Saved)
		if !isOwn {
			continue
		}
		data, err := bounded.HeadIn(folder, name, maxSaved+1)
		if err != nil {
			continue
		}
		size += len(data)
		m.Text = strings.ToValidUTF8(string(data[:min(len(data), maxSaved)]), "\uFFFD")
		if len(data) > maxSaved {
			m.Text += fmt.Sprintf("\n[the rest is in %s]", filepath.Clean(m.Saved))
		}
	}
	return size
}
