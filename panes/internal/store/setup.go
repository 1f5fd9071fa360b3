package store

// Setup is set while a pane's program waits for the set-up of its worktree. Any
// process that the pane has meanwhile is that set-up.
type Setup struct {
	// Error says why it has stopped.
	Error string `json:"error,omitempty"`

	// These are for the program's first start, which may fall to another server.
	Args     []string `json:"args,omitempty"`
	Trust    bool     `json:"trust,omitempty"`
	RecordIn string   `json:"recordIn,omitempty"`
	// Input is the first prompt of a shell or a command. An agent's waits in its queue.
	Input string `json:"input,omitempty"`
}

// With returns a copy that has another error, or none.
func (s Setup) With(failure string) *Setup {
	s.Error = failure
	return &s
}

// Source is the pane of a project's file that a pane stands for.
type Source struct {
	File string `json:"file"`
	Key  string `json:"key"`
	// Sum is a hash of what the file had it run, by which it is known when its key changes.
	Sum string `json:"sum"`
}
