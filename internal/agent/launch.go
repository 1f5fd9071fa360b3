package agent

// Launcher starts an agent.
type Launcher interface{}
