package turns

import "github.com/hailmux/hailmux/internal/api"

// Movable returns copies of the waiting prompts that another agent can take. A
// command is the agent's own, and a continuation is about a turn that the other has not had.
func (q *Queue) Movable() (prompts []Turn) {
	for _, t := range q.waiting {
		if t.State == api.TurnQueued && !t.Command && t.Continues == "" {
			prompts = append(prompts, *t)
		}
	}
	return prompts
}

// Adopt queues a prompt that has waited in another pane, unless it has been adopted before.
// One that only waited behind an unfinished turn is free here, and one that a person held stays held.
func (q *Queue) Adopt(t Turn, pane string) {
	t.Key = "handoff:" + pane + ":" + t.ID
	if q.Find(func(other *Turn) bool { return other.Key == t.Key }) != nil {
		return
	}
	if t.Behind != "" {
		t.HeldBy = ""
	}
	t.ID = q.nextID()
	t.Behind = ""
	t.Follows = ""
	t.SessionID = ""
	q.enqueue(&t)
	q.addEntry(t)
}
