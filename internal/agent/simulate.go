package agent

// Simulated imitates an agent.
type Simulated interface{}
