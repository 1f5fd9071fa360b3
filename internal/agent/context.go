package agent

import (
	"cmp"
	"time"

	"github.com/hailmux/hailmux/internal/text/jsonl"
)

// maxContextScan is how far back from a transcript's end its size is looked for.
const maxContextScan = 16 << 20

// ContextSize is how full a conversation's context is, in tokens. What is not known is zero.
type ContextSize struct {
	Used, Window int
	// At is when Used was counted.
	At time.Time

	// otherWindow is that of otherModel, which the session had before the one that it has now.
	otherModel  string
	otherWindow int
}

// ReadContext returns the size that a transcript has recorded last. If a model is
// named, a window that belongs to another is left out. A file that cannot be read says nothing.
func (a *Agent) ReadContext(transcript, model string) (size ContextSize) {
	file, end, err := a.Transcripts.Open(transcript)
	if err != nil {
		return size
	}
	defer file.Close()

	windowModel := "" // The last record before the window that names a model tells whose it is.
	seeksModel := func() bool { return model != "" && size.Window != 0 && windowModel == "" }
	_ = new(jsonl.Scanner).Backward(file, 0, end, func(line jsonl.Line) bool {
		if line.End < end-maxContextScan {
			return false
		}
		if line.Fault() != "" {
			return true
		}
		record, _ := a.ParseRecord(string(line.Bytes))
		if record.Sidechain {
			return true
		}
		if seeksModel() {
			windowModel = record.Model
		}
		size.Window = cmp.Or(size.Window, record.Window)
		if size.Used == 0 {
			size.Used = record.ContextUsed()
			size.At = record.Time
		}
		return size.Used == 0 || seeksModel()
	})

	if windowModel != "" && !a.KeepsModel(model, windowModel) {
		size.otherModel = windowModel
		size.otherWindow = size.Window
		size.Window = 0
	}
	return size
}

// AskWindow returns the window of a model that a session has switched to since a
// size was recorded, or 0. It runs the agent as l would. The answer counts only if
// it is right about the model before, since the user's settings may overrule it.
func (a *Agent) AskWindow(l Launch, model string, size ContextSize) int {
	if a.Program.Windows == nil || size.otherWindow == 0 {
		return 0
	}
	c, err := newCommandLine(a, l)
	if err != nil {
		return 0
	}
	windows := a.Program.Windows(c.ask)
	if windows[size.otherModel] != size.otherWindow {
		return 0
	}
	return windows[model]
}
