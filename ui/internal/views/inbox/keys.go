package inbox

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/keyname"
	"github.com/hailmux/hailmux/ui/internal/views/check"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/views/dialogs"
	"github.com/hailmux/hailmux/ui/internal/views/handoff"
	"github.com/hailmux/hailmux/ui/internal/views/land"
	"github.com/hailmux/hailmux/ui/internal/views/program"
	"github.com/hailmux/hailmux/ui/internal/views/reader"
	"github.com/hailmux/hailmux/ui/internal/views/review"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// A key is one thing that can be done to an item. The row, the detail, the
// keyboard and the mouse all take it from the lists in this file.
type key struct {
	widget.Hint
	run func() tea.Cmd
	// commits is set if it answers or starts something, with no further step.
	commits bool
}

func committing(name, does string, run func() tea.Cmd) key {
	return key{Hint: widget.Hint{Key: name, Does: does}, commits: true, run: run}
}

// calling returns a key that makes a call. If that succeeds, the item has that outcome.
func calling[P, R any](in *view, it *item, name, does string, method api.Method[P, R], params P, outcome string) key {
	return committing(name, does, func() tea.Cmd { return settle(in, it, method, params, outcome) })
}

// marking returns a key that marks an item. That can be taken back, so it does not commit.
func (in *view) marking(it *item, name, does string, params api.MarkParams, outcome string) key {
	run := func() tea.Cmd { return settle(in, it, api.MarkItem, params, outcome) }
	return key{Hint: widget.Hint{Key: name, Does: does}, run: run}
}

// plainKey returns a key whose effect can be taken back.
func plainKey(name, does string, run func()) key {
	return key{Hint: widget.Hint{Key: name, Does: does}, run: func() tea.Cmd { run(); return nil }}
}

// run does what a press means among some keys.
func (in *view) run(keys []key, press tea.KeyPressMsg) tea.Cmd {
	i := slices.IndexFunc(keys, func(k key) bool { return k.Key == keyname.Of(press) })
	if i < 0 {
		return nil
	}
	if keys[i].commits && keyname.IsGuess(press) {
		in.ctx.Toast("On this keyboard layout, use an option's number, or click")
		return nil
	}
	return keys[i].run()
}

// resolvingKeys are those that deal with an item of its kind, the likeliest first.
func (in *view) resolvingKeys(it *item) []key {
	switch {
	case !it.answerable():
		return nil
	case it.question() != nil:
		return in.questionKeys(it)
	case it.Kind == api.ItemUnmerged:
		return in.workKeys(it)
	case it.Kind == api.ItemHeld:
		return in.queueKeys(it)
	case it.pane.Agent == "":
		return in.programKeys(it)
	case it.Kind == api.ItemDone:
		return slices.Concat(in.workKeys(it), in.replyKeys(it))
	}
	return slices.Concat(in.continueKeys(it), in.replyKeys(it))
}

func (in *view) questionKeys(it *item) (keys []key) {
	if len(it.picked) > 0 {
		options := slices.Sorted(slices.Values(it.picked))
		keys = append(keys, calling(in, it, "enter", "send", api.Answer, it.bind(api.AnswerParams{Options: options}), "answered"))
	}
	if it.offers(api.EffectAllow) {
		keys = append(keys, calling(in, it, "y", "allow", api.Answer, it.bind(api.AnswerParams{Effect: api.EffectAllow}), "allowed"))
	}
	if it.offers(api.EffectDeny) {
		keys = append(keys, calling(in, it, "n", "deny", api.Answer, it.bind(api.AnswerParams{Effect: api.EffectDeny}), "denied"))
	}
	return append(keys, in.replyKeys(it)...)
}

func (in *view) replyKeys(it *item) []key {
	if it.textUse() == takesNoText {
		return nil
	}
	return []key{plainKey("r", string(it.textUse()), func() { in.typing = true })}
}

// continueKeys are for a turn that ended before it was done.
func (in *view) continueKeys(it *item) (keys []key) {
	p := &it.pane
	now := api.ContinueParams{Pane: p.ID}
	switch {
	case p.State == api.StateExited:
		return []key{in.resumeKey(it)}
	case it.Kind == api.ItemError:
		return []key{calling(in, it, "t", "try again", api.Continue, now, "continued")}
	case it.Kind == api.ItemInterrupted:
		return []key{calling(in, it, "c", "continue", api.Continue, now, "continued"), in.continueAllKey()}
	}
	switch {
	case p.ContinuesAt != nil:
		keys = append(keys, calling(in, it, "w", "stop waiting", api.Continue, api.ContinueParams{Pane: p.ID, Cancel: true}, ""))
	case p.LimitedUntil != nil && time.Now().Before(*p.LimitedUntil):
		keys = append(keys, calling(in, it, "w", "go on then", api.Continue, api.ContinueParams{Pane: p.ID, AfterLimit: true}, ""))
	}
	keys = append(keys, plainKey("o", "hand off", func() { handoff.Pane(in.ctx, *p) }))
	return append(keys, calling(in, it, "t", "try now", api.Continue, now, "continued"))
}

// continueAllKey works on any row, since it is about all of them.
func (in *view) continueAllKey() key {
	return committing("C", "continue all", func() tea.Cmd { return ContinueAll(in.ctx) })
}

func (in *view) resumeKey(it *item) key {
	return calling(in, it, "t", "resume the agent", api.Restart, api.RestartParams{Pane: it.Pane}, "resumed")
}

func (in *view) queueKeys(it *item) (keys []key) {
	switch it.pane.HeldBy {
	case api.HeldByError, api.HeldByInterrupt:
		keys = append(keys, calling(in, it, "c", "resume queue", api.Queue, api.QueueParams{Pane: it.Pane, Action: api.QueueResume}, "resumed"))
	case api.HeldByExit:
		keys = append(keys, in.resumeKey(it))
	}
	if it.pane.Queued > 0 {
		keys = append(keys, plainKey("v", "view or clear", func() { in.ctx.Open(dialogs.Queue(in.ctx, it.pane)) }))
	}
	return keys
}

// programKeys are for a pane with no agent.
func (in *view) programKeys(it *item) (keys []key) {
	p := it.pane
	if it.hasFailure() {
		send := plainKey("s", "send to an agent", func() { program.SendFailure(in.ctx, p) })
		send.commits = true
		keys = append(keys, send)
	}
	switch {
	case it.isCutOffCommand() && p.Activity.Exact:
		keys = append(keys, calling(in, it, "t", "run again", api.Rerun, api.PaneRef{Pane: p.ID}, "started"))
	case it.isCutOffCommand() && !in.ctx.Alone: // The person has to finish it in the pane.
		keys = append(keys, plainKey("t", "type it again", func() {
			in.ctx.Start(program.Rerun(in.ctx, p))
			in.ctx.Jump(p.ID)
		}))
	case it.hasFailure() && p.State == api.StateExited:
		keys = append(keys, calling(in, it, "t", "run again", api.Restart, api.RestartParams{Pane: p.ID}, "started"))
	}
	return keys
}

// workKeys review and land what is in a pane's checkout.
func (in *view) workKeys(it *item) (keys []key) {
	p := it.pane
	if p.Branch == "" && p.Work == nil {
		return nil
	}
	if chrome.CheckOf(&p).HasFailed() || p.Work != nil && p.Work.PR.HasFailed() {
		keys = append(keys, committing("f", "fix the check", func() tea.Cmd { return check.Fix(in.ctx, p) }))
	}
	keys = append(keys, plainKey("g", "review", func() { in.ctx.Open(review.New(in.ctx, p)) }))
	if p.Work != nil && p.Work.Base != "" {
		keys = append(keys, plainKey("m", "land", func() { in.ctx.Open(land.New(in.ctx, p)) }))
	}
	return keys
}

// commonKeys are those of every kind. A resolving key of the same name comes first.
func (in *view) commonKeys(it *item) (keys []key) {
	mark := func(name, does string, mark api.Mark, outcome string) {
		keys = append(keys, in.marking(it, name, does, it.marked(mark), outcome))
	}
	switch {
	case it.outcome == dismissed, it.isSnoozed() && !it.goesOnByItself():
		mark("u", "bring back", api.MarkUnread, "")
	case it.answerable() && it.Unread:
		mark("u", "read", api.MarkRead, "")
	case it.answerable():
		mark("u", "unread", api.MarkUnread, "")
	}
	if it.answerable() {
		keys = append(keys, plainKey("z", "snooze", func() { in.snoozing = true }))
		mark("x", "dismiss", api.MarkDismissed, dismissed)
	}
	pane, isOpen := in.ctx.Pane(it.Pane)
	switch {
	case isOpen && !in.ctx.Alone:
		keys = append(keys, plainKey("enter", "go to pane", func() { in.ctx.Jump(pane.ID) }))
	case pane.SessionID != "":
		keys = append(keys, plainKey("enter", "conversation", func() { in.ctx.Open(reader.Live(in.ctx, pane, false)) }))
	}
	if it.Kind == api.ItemInterrupted || it.Kind == api.ItemHeld { // There c goes on, and a second press must not copy.
		return keys
	}
	return append(keys, plainKey("c", "copy", func() { in.ctx.Copy(it.text()) }))
}

const dismissed = "dismissed"

func (it *item) marked(mark api.Mark) api.MarkParams {
	return api.MarkParams{Pane: it.Pane, Item: it.ID, Mark: mark}
}

// snoozeKeys choose for how long. They are letters, since a second press of a digit would answer a question.
func (in *view) snoozeKeys(it *item) (keys []key) {
	const morning = 9
	add := func(name, does string, length time.Duration) {
		params := it.marked(api.MarkSnoozed)
		params.Seconds = length.Seconds()
		keys = append(keys, in.marking(it, name, does, params, ""))
	}
	now := time.Now()
	add("m", "15 min", 15*time.Minute)
	add("h", "1 hour", time.Hour)
	add("H", "4 hours", 4*time.Hour)
	add("d", "tomorrow at 9", time.Date(now.Year(), now.Month(), now.Day()+1, morning, 0, 0, 0, time.Local).Sub(now))
	return keys
}
