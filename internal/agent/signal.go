package agent

// Signals reads what an agent reports.
type Signals interface{}
