package pane

import (
	"cmp"
	"strings"

	"github.com/hailmux/hailmux/panes/internal/conversation"
)

// readTranscript runs outside the loop, and hands the result back to it.
func (p *Pane) readTranscript(read *conversation.Read, env []string, pid int) {
	p.survive(func() {
		home := read.Agent.Home(env)
		if read.Find {
			findSession(read, home, pid)
		} else {
			findTranscript(read, home)
		}
		// A transcript that cannot be read counts as one that lags, and the turn says so in the end.
		read.Exchanges, _ = read.Agent.ReadExchanges(read.Transcript, read.Since)
	})
	p.do(func() { p.talk.HasRead(read, p.now) })
}

// findSession is for an agent whose hooks name none. It goes by the process, and by the pane's prompt.
func findSession(read *conversation.Read, home string, pid int) {
	if find := read.Agent.Signals.Session; find != nil {
		session, transcript := find(home, pid)
		needsNoTranscript := read.Agent.Signals.Mark == nil
		if transcript != "" || session != "" && needsNoTranscript {
			read.Session = session
			read.Transcript = transcript
		}
	}
	if session, transcript := read.Agent.FindPrompted(home, pid, read.Since, read.IsOwn); transcript != "" {
		read.Session = session
		read.Transcript = transcript
	}
}

// findTranscript is for hooks that name a session long before its transcript.
func findTranscript(read *conversation.Read, home string) {
	find := read.Agent.Resuming.Transcript
	if find != nil && !strings.Contains(read.Transcript, read.Session) {
		read.Transcript = cmp.Or(find(home, read.Session), read.Transcript)
	}
}
