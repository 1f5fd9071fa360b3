package agent

// Typist knows an agent's keys.
type Typist interface{}
