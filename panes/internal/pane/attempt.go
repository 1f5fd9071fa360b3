package pane

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// attemptBytes is enough to tell prompts apart, and far too little to find one by guessing.
const attemptBytes = 4

// noteAttempt marks an agent in a worktree with its first prompt, so that those
// with the same one can be compared. It comes before that prompt is queued.
func (p *Pane) noteAttempt(prompt string) {
	l := &p.record.Launch
	isFirst := l.Attempt == "" && !p.talk.HasTurns() && !p.record.Session.Written
	if isFirst && l.Worktree != "" && p.record.Agent() != "" && !p.record.Ephemeral {
		sum := sha256.Sum256([]byte(strings.TrimSpace(prompt)))
		l.Attempt = hex.EncodeToString(sum[:attemptBytes])
	}
}
