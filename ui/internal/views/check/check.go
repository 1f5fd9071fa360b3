// Package check runs a project's check in a pane's checkout and shows its
// output, and gives a failure to the agent. draw.go draws.
package check

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/views/dialogs"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// outputInterval is how often the output of a run is read while it is on show.
const outputInterval = 250 * time.Millisecond

type view struct {
	ctx  *views.Context
	pane api.Pane

	result  *api.CheckResult // nil if there is none yet
	failure error            // why it could not be run or read
	// wantsRun is set until the first answer has said whether there is a result already.
	wantsRun bool
	loading  views.Job
	starting views.Job
	ticking  bool

	lines     []string // the output, wrapped
	wrapWidth int      // what lines are wrapped to, or 0 if they are out of date
	above     int      // how far it is scrolled back from its end
	height    int      // of the output in the last picture
}

type tick struct{ owner *view }

// Run returns a view that runs the check, unless it has a result for the files as they are.
func Run(ctx *views.Context, pane api.Pane) views.View {
	return &view{ctx: ctx, pane: pane, wantsRun: true}
}

// Fix is a command that gives the last failure to the pane's agent: that of
// the files as they are, or else that of the branch's pull request.
func Fix(ctx *views.Context, pane api.Pane) tea.Cmd {
	name := chrome.Name(&pane)
	again := ctx.Chord(actions.Check)
	send := api.SendCheck
	if pane.Work != nil && pane.Work.PR.HasFailed() && !chrome.CheckOf(&pane).HasFailed() {
		send = api.SendPRCheck
		again = ctx.Chord(actions.Land)
	}
	return views.Call(ctx, send, api.PaneRef{Pane: pane.ID}, func(turn api.Turn) string {
		if turn.State.Ended() {
			return name + " has had this failure already. " + again + " shows the check."
		}
		return "Gave the failure to " + name + "."
	})
}

func (v *view) ref() api.PaneRef { return api.PaneRef{Pane: v.pane.ID} }

func (v *view) Init() tea.Cmd { return v.load() }

// Close leaves a run going. Its result shows on the frame.
func (v *view) Close() { v.loading.Stop() }

func (v *view) load() tea.Cmd {
	return views.Ask(v.ctx, v, &v.loading, api.GetCheck, v.ref(), v.takeResult)
}

func (v *view) takeResult(result *api.CheckResult, err error) tea.Cmd {
	if err != nil {
		v.failure = err
		return nil
	}
	v.result = result
	v.wrapWidth = 0
	if v.wantsRun {
		v.wantsRun = false
		if result == nil || !result.HasVerdict() || result.Stale {
			return v.start()
		}
	}
	if !v.isIn(api.CheckRunning) || v.ticking {
		return nil
	}
	v.ticking = true
	return tea.Tick(outputInterval, func(time.Time) tea.Msg { return tick{v} })
}

func (v *view) isIn(state api.CheckState) bool { return v.result != nil && v.result.State == state }

func (v *view) start() tea.Cmd {
	return views.Ask(v.ctx, v, &v.starting, api.StartCheck, v.ref(), func(_ api.Nothing, err error) tea.Cmd {
		v.failure = err
		if api.CodeOf(err) == api.CodeUntrusted {
			return dialogs.Trust(v.ctx, v, &v.starting, v.pane, v.start)
		}
		v.above = 0
		return v.load()
	})
}

func (v *view) stop() tea.Cmd {
	return views.Ask(v.ctx, v, &v.starting, api.StopCheck, v.ref(), func(_ api.Nothing, err error) tea.Cmd {
		v.failure = err
		return v.load()
	})
}

// followPane reads the result again when it has changed, and closes with the pane.
func (v *view) followPane() tea.Cmd {
	now, open := v.ctx.Pane(v.pane.ID)
	if !open {
		v.ctx.Close(v)
		return nil
	}
	changed := chrome.CheckOf(&now) != chrome.CheckOf(&v.pane)
	v.pane = now
	if !changed {
		return nil
	}
	if chrome.CheckOf(&now).State == api.CheckRunning {
		v.failure = nil // Somebody else has got it to run.
	}
	return v.load()
}

func (v *view) canFix() bool {
	return v.failure == nil && v.isIn(api.CheckFailed) && v.pane.Agent != ""
}

func (v *view) fix() tea.Cmd {
	v.ctx.Close(v)
	return Fix(v.ctx, v.pane)
}

func (v *view) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case views.ResultMsg:
		return msg.Apply(v)
	case views.PanesMsg:
		return v.followPane()
	case tick:
		if msg.owner == v {
			v.ticking = false
			return v.load()
		}
	case tea.MouseWheelMsg:
		v.above -= widget.WheelLines(msg)
	case tea.KeyPressMsg:
		return v.press(msg)
	}
	return nil
}

func (v *view) press(key tea.KeyPressMsg) tea.Cmd {
	switch widget.KeyName(key) {
	case "esc", "q":
		v.ctx.Close(v)
	case "r":
		return v.start()
	case "x":
		if v.isIn(api.CheckRunning) {
			return dialogs.IfMeant(v.ctx, key, "stop the check", v.stop)
		}
	case "f", "F":
		if v.canFix() {
			return dialogs.IfMeant(v.ctx, key, "give the failure to the agent", v.fix)
		}
	case "y":
		if v.result != nil && v.result.Output != "" {
			v.ctx.Copy(v.result.Output)
		}
	case "up", "k":
		v.above++
	case "down", "j":
		v.above--
	case "pgup", "b":
		v.above += v.height
	case "pgdown", "space":
		v.above -= v.height
	case "home", "g":
		v.above = len(v.lines)
	case "end", "G":
		v.above = 0
	}
	return nil
}
