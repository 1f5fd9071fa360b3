package api

// WorkStatus is how a pane's checkout stands to its base branch, which is the one
// that its work is to be merged into. What git cannot tell is nil.
type WorkStatus struct {
	Base   NullString `json:"base"`
	Ahead  *int       `json:"ahead"`  // commits that the base lacks
	Behind *int       `json:"behind"` // commits that only the base has
}
