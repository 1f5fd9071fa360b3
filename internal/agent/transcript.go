package agent

// Transcripts finds and reads an agent's transcripts.
type Transcripts interface{}
