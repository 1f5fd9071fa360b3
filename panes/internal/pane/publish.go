package pane

import (
	"reflect"

	"github.com/hailmux/hailmux/internal/api"
)

// publish tells everyone how the pane stands now, if that is news.
func (p *Pane) publish() {
	defer p.announceAlert()
	before := p.snapshot.Load()
	info := p.describe()
	newState := p.opened && info.State != p.record.State
	if newState || p.opened && isNextQuestion(before.Info.Question, info.Question) {
		p.enterState(&info)
	}
	info.Unseen = p.record.Unseen
	p.noteSession(info)
	p.withholdNewSession(before)
	p.noteSettings(info)
	if p.process != nil {
		info.WaitsFor = api.NullString(p.modeHold(string(info.PermissionMode)))
	}
	reminders := p.followInbox(&info, before)

	next := &Snapshot{Info: info, Record: p.record, Opened: p.opened, InTurn: p.talk.InTurn()}
	if reflect.DeepEqual(before, next) {
		return
	}
	p.snapshot.Store(next)
	p.saver.changes++
	if !p.opened {
		return
	}
	if newState {
		p.emit(api.Event{Type: api.EventState, State: info.State})
	}
	for _, item := range reminders {
		p.emit(api.Event{Type: api.EventReminder, Item: item})
	}
	if !before.Opened || !reflect.DeepEqual(before.Info, info) {
		p.shared.Set.Changed()
	}
	if newState && before.Info.State == api.StateStarting && info.Agent != "" && p.checkout != nil {
		p.checkout.Timeline.Warm()
	}
	if !before.Opened || newState || before.Info.Tool != info.Tool || before.Info.Agent != info.Agent {
		p.refreshCheckout()
	}
}

// enterState records a new state, and whether a person has yet to see it.
func (p *Pane) enterState(info *api.Pane) {
	p.record.State = info.State
	if p.isPartOfSuspension(info.State) {
		p.record.Suspended = info.State != api.StateIdle
		return
	}
	p.record.Suspended = false
	hasNews := info.State.WantsAttention() || info.Agent == "" && info.Notification != ""
	p.record.Unseen = hasNews && !p.shared.Set.Looking(p.ID)
}

func isNextQuestion(before, now *api.Question) bool {
	return before != nil && now != nil && before.ID != now.ID
}

func (p *Pane) emit(event api.Event) {
	event.Pane = api.NullString(p.ID)
	p.shared.Events.Append(event)
}

func (p *Pane) describe() api.Pane {
	record, launch := &p.record, &p.record.Launch
	info := api.Pane{
		ID:        p.ID,
		Name:      record.Name,
		Parent:    api.NullString(record.Parent),
		Popup:     record.Popup,
		Agent:     api.NullString(record.Agent()),
		Cols:      record.Cols,
		Rows:      record.Rows,
		SessionID: api.NullString(record.Session.ID),
		Effort:    api.NullString(record.Effort()),
		Profile:   api.NullString(launch.Profile),
		Command:   launch.Command,
		Worktree:  api.NullString(launch.Worktree),
		Attempt:   api.NullString(launch.Attempt),
		Cwd:       record.Folder(),
		Project:   record.Folder(),
		WaitsFor:  api.NullString(p.waitsFor),
	}
	if launch.Model != "" {
		info.Model = api.NullString(record.Model())
	}
	if p.process != nil {
		info.PID = new(record.Process.PID)
	}
	info.HandedTo = api.NullString(record.Handoff.To)
	info.HandoffError = api.NullString(record.Handoff.Failure)
	p.describeCheckout(&info)
	p.talk.Describe(&info)
	p.describeActivity(&info)
	p.describeSetup(&info)
	p.describeCost(&info)
	p.describeSwitch(&info)
	if info.ExitCode != nil && *info.ExitCode == unknownExit {
		info.ExitCode = nil
	}
	if info.Agent == "" {
		info.SessionID = ""
	}
	return info
}
