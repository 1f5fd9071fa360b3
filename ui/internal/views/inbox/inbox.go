// Package inbox shows the items that wait for a person, with the keys that resolve them.
//
// A stray key could approve a command. So an item is one question as it was
// first seen, a new one joins at the end, the cursor never moves by itself, and
// Enter alone never approves.
//
//	inbox.go     the list, and moving about in it
//	keys.go      the keys of each kind of item
//	answer.go    answers and replies
//	continue.go  having every interrupted turn go on
//	draw.go      the page and its rows; detail.go draws the selected item, body.go its text
package inbox

import (
	"image"
	"math"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/inbox"
	"github.com/hailmux/hailmux/ui/internal/keyname"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// maxGone is how many items keep their rows once they no longer wait. It bounds an inbox that stays open all day.
const maxGone = 20

// item is one of the server's items. Once that is gone, its pane stays as it was last seen with it.
type item struct {
	api.Item
	pane    api.Pane
	gone    bool   // the server no longer lists it
	outcome string // what became of it; empty while it is open
	output  string // of a pane with no agent
	picked  []int  // options ticked, of a question that takes several
	draft   widget.Field
	job     views.Job
}

func (it *item) isOpen() bool    { return it.outcome == "" }
func (it *item) isSnoozed() bool { return it.isOpen() && it.IsSnoozed(time.Now()) }
func (it *item) isWaiting() bool { return it.isOpen() && !it.isSnoozed() }

// goesOnByItself reports whether it is a usage limit that is being waited out, which the server lists as snoozed.
func (it *item) goesOnByItself() bool {
	return it.Kind == api.ItemLimited && it.pane.ContinuesAt != nil
}

// question returns the dialog that the item is about, or nil.
func (it *item) question() *api.Question {
	if it.Kind != api.ItemQuestion {
		return nil
	}
	return it.pane.Question
}

// isSame also compares the questions, since the id of an item may come from another host.
func (it *item) isSame(other *item) bool {
	mine, theirs := it.question(), other.question()
	sameQuestion := mine == theirs || mine != nil && theirs != nil && mine.ID == theirs.ID
	return it.ID == other.ID && it.pane.ID == other.pane.ID && sameQuestion
}

type view struct {
	ctx   *views.Context
	items []*item
	list  widget.List
	// firstCount is how many items there were at first. The list's height follows
	// from it, so that a new item never moves an option under the mouse.
	firstCount int
	// sumHeight is the lines that the first summary took in a narrow terminal. It stays for the same reason.
	sumHeight int

	// These belong to the selected item.
	scroll     widget.Scroll // of its body
	typing     bool
	snoozing   bool // it asks for how long
	confirming int  // an "always" option that was pressed once
	outputJob  views.Job

	// These are as of the last picture.
	listArea   image.Rectangle // empty while one item shows at a time
	detailArea image.Rectangle
	buttons    widget.Buttons[func() tea.Cmd]
	body       body
}

// New returns the inbox.
func New(ctx *views.Context) views.View {
	in := &view{ctx: ctx}
	in.sync()
	in.firstCount = len(in.items)
	return in
}

func (in *view) Init() tea.Cmd { return tea.Batch(in.markRead(), in.loadOutput()) }

// sync brings the items up to date and adds the new ones.
func (in *view) sync() {
	var listed []*item
	for _, listing := range inbox.All(in.ctx.Panes, time.Now()) {
		pane, _ := in.ctx.Pane(listing.Pane)
		listed = append(listed, &item{Item: listing, pane: pane, draft: widget.Field{Multiline: true}})
	}
	for _, it := range in.items {
		if i := slices.IndexFunc(listed, it.isSame); i >= 0 {
			it.refresh(listed[i])
			listed = slices.Delete(listed, i, i+1)
			continue
		}
		it.gone = true
		if it.isOpen() {
			it.outcome = "no longer waiting"
		}
	}
	for _, it := range listed {
		in.add(it)
	}
	in.dropOldRows()
	in.list.SetCount(len(in.items))
}

// add puts a new item in the row of one that is gone, if that has the same pane and kind, so that
// dead rows do not push it out of sight. It never takes the row under the cursor, and a
// question always gets a new row.
func (in *view) add(added *item) {
	isReplaced := func(old *item) bool {
		return old.gone && old != in.selected() && old.Pane == added.Pane && old.Kind == added.Kind
	}
	if i := slices.IndexFunc(in.items, isReplaced); i >= 0 && added.Kind != api.ItemQuestion {
		in.items[i] = added
		return
	}
	in.items = append(in.items, added)
}

func (it *item) refresh(now *item) {
	it.Item = now.Item
	it.pane = now.pane
	if it.gone { // It was dismissed, and has been brought back.
		it.gone = false
		it.outcome = ""
	}
}

// dropOldRows keeps only the last maxGone of the items that are gone. The cursor stays on its item.
func (in *view) dropOldRows() {
	selected := in.selected()
	gone := 0
	for i := len(in.items) - 1; i >= 0; i-- {
		if !in.items[i].gone || in.items[i] == selected {
			continue
		}
		gone++
		if gone > maxGone {
			in.items = slices.Delete(in.items, i, i+1)
		}
	}
	in.list.Index = max(slices.Index(in.items, selected), 0)
}

// selected returns nil while there are no items.
func (in *view) selected() *item {
	if len(in.items) == 0 {
		return nil
	}
	return in.items[in.list.Index]
}

func (in *view) Update(msg tea.Msg) tea.Cmd {
	before := in.selected()
	cmd := in.handle(msg)
	if in.selected() == before {
		return cmd
	}
	in.scroll.Top = 0
	in.typing = false
	in.snoozing = false
	in.confirming = 0
	if before == nil { // It came by itself, and nobody may be there to read it.
		return tea.Batch(cmd, in.loadOutput())
	}
	return tea.Batch(cmd, in.loadOutput(), in.markRead())
}

// markRead marks the selected item. It shows no error, since the person did not ask for this.
func (in *view) markRead() tea.Cmd {
	it := in.selected()
	if it == nil || !it.Unread || !it.isOpen() {
		return nil
	}
	return views.Ask(in.ctx, in, new(views.Job), api.MarkItem, it.marked(api.MarkRead), func(api.Nothing, error) tea.Cmd { return nil })
}

// loadOutput is for a selected item whose pane has no agent to speak for it. Of a
// failure it reads what an agent would be sent, and otherwise the screen.
func (in *view) loadOutput() tea.Cmd {
	it := in.selected()
	if it == nil || !it.showsOutput() || !it.isOpen() {
		return nil
	}
	show := func(output string, err error) tea.Cmd {
		if err != nil {
			output = err.Error()
		}
		it.output = output
		if it == in.selected() {
			in.scroll.Top = math.MaxInt32 // A failure is at the end.
		}
		return nil
	}
	if !it.hasFailure() {
		return views.Ask(in.ctx, in, &in.outputJob, api.Read, api.ReadParams{Pane: it.Pane}, show)
	}
	return views.Ask(in.ctx, in, &in.outputJob, api.GetFailure, api.PaneRef{Pane: it.Pane}, func(failure *api.CommandFailure, err error) tea.Cmd {
		if failure == nil {
			return show("", err)
		}
		return show(failure.Output, err)
	})
}

func (it *item) showsOutput() bool {
	return it.pane.Agent == "" && it.question() == nil && !slices.Contains([]api.ItemKind{api.ItemInterrupted, api.ItemHeld, api.ItemUnmerged}, it.Kind)
}

func (in *view) handle(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case views.PanesMsg:
		in.sync()
	case views.ResultMsg:
		return msg.Apply(in)
	case tea.MouseWheelMsg:
		if image.Pt(msg.X, msg.Y).In(in.listArea) {
			in.list.Update(msg)
		} else {
			in.scroll.Top += widget.Clamp(widget.WheelLines(msg), -in.scroll.Height, in.scroll.Height)
		}
	case tea.MouseClickMsg:
		return in.click(msg)
	case tea.PasteMsg:
		if in.typing {
			in.selected().draft.Update(msg)
		}
	case tea.KeyPressMsg:
		if in.typing {
			return in.editDraft(in.selected(), msg)
		}
		return in.press(msg)
	}
	return nil
}

func (in *view) click(click tea.MouseClickMsg) tea.Cmd {
	if press, found := in.buttons.At(click.X, click.Y); found {
		return press()
	}
	at := image.Pt(click.X, click.Y)
	if index, found := in.list.ItemAt(at.Y - in.listArea.Min.Y); found && at.In(in.listArea) {
		in.list.Index = index
	}
	return nil
}

// press handles the keys that move about, and leaves the rest to the selected item.
func (in *view) press(press tea.KeyPressMsg) tea.Cmd {
	name := keyname.Of(press)
	if in.snoozing {
		in.snoozing = false
		return in.run(in.snoozeKeys(in.selected()), press)
	}
	// A longer step than the body is high would skip lines that nobody has seen.
	halfPage := max(min(in.detailArea.Dy()/2, in.scroll.Height), 1)
	switch name {
	case "esc", "q":
		in.ctx.Close(in)
	case "j", "down", "ctrl+n":
		in.move(1)
	case "k", "up", "ctrl+p":
		in.move(-1)
	case "pgdown", "space":
		in.scroll.Top += halfPage
	case "pgup", "b":
		in.scroll.Top -= halfPage
	case "tab":
		in.selectNextWaiting()
	case "1", "2", "3", "4", "5", "6", "7", "8", "9":
		if it := in.selected(); it != nil {
			return in.pick(it, int(name[0]-'0'))
		}
	default:
		if it := in.selected(); it != nil {
			return in.run(slices.Concat(in.resolvingKeys(it), in.commonKeys(it), []key{in.continueAllKey()}), press)
		}
	}
	return nil
}

// move passes over the items that are dealt with, unless the list shows them.
func (in *view) move(by int) {
	for i := in.list.Index + by; 0 <= i && i < len(in.items); i += by {
		if in.items[i].isOpen() || !in.listArea.Empty() {
			in.list.Index = i
			return
		}
	}
}

func (in *view) selectNextWaiting() {
	for step := range len(in.items) {
		next := (in.list.Index + 1 + step) % len(in.items)
		if in.items[next].isWaiting() {
			in.list.Index = next
			return
		}
	}
}
