package hosts

import (
	"bufio"
	"fmt"
	"net"
	"reflect"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/rpc"
)

// answering returns a link to a host that gives every call the same result.
func answering(t *testing.T, result string) *link {
	near, far := net.Pipe()
	t.Cleanup(func() { far.Close() })
	go func() {
		for calls := bufio.NewScanner(far); calls.Scan(); {
			fmt.Fprintf(far, `{"id":%s,"result":%s}`+"\n", gjson.Get(calls.Text(), "id").Raw, result)
		}
	}()
	l := newLink(&Set{opened: func(string, api.Spec) {}}, "far", config.Host{}, []api.Pane{{ID: "far:p1", Host: "far"}})
	l.conn = rpc.NewConn(near)
	return l
}

func TestAHostsPaneIsNeverTakenForALocalOne(t *testing.T) {
	const pane = `{"id":"p1","pid":4121}`
	got, err := api.Get.Call(t.Context(), forwarder{answering(t, pane), reflect.TypeFor[api.Pane]()}, api.PaneRef{Pane: "far:p1"})
	if err != nil || got.ID != "far:p1" || got.Host != "far" {
		t.Errorf("got %+v, %v", got, err)
	}
	opened, err := api.Open.Call(t.Context(), forwarder{answering(t, `{"PANE":`+pane+`}`), reflect.TypeFor[api.Opened]()}, api.Spec{Host: "far"})
	if err != nil || opened.Pane.ID != "far:p1" || opened.Pane.Host != "far" {
		t.Errorf("opened %+v, %v", opened.Pane, err)
	}
}

func TestThePanesThatAHostsWorkNamesAreItsOwn(t *testing.T) {
	host := answering(t, `{"id":"p1","work":{"overlaps":[{"pane":"p2"}]}}`)
	pane, err := api.Get.Call(t.Context(), forwarder{host, reflect.TypeFor[api.Pane]()}, api.PaneRef{Pane: "far:p1"})
	if err != nil || pane.Work.Overlaps[0].Pane != "far:p2" {
		t.Errorf("got %+v, %v", pane.Work, err)
	}
	host = answering(t, `[{"panes":["p1"]}]`)
	listed, err := api.WorktreeList.Call(t.Context(), forwarder{host, reflect.TypeFor[[]api.WorktreeEntry]()}, api.WorktreeListParams{Host: "far"})
	if err != nil || listed[0].Panes[0] != "far:p1" {
		t.Errorf("listed %+v, %v", listed, err)
	}
	host = answering(t, `{"turn":{"sharedWith":["p2"]}}`)
	changes, err := api.PaneChanges.Call(t.Context(), forwarder{host, reflect.TypeFor[api.Changes]()}, api.ChangesParams{Pane: "far:p1"})
	if err != nil || changes.Turn.SharedWith[0] != "far:p2" {
		t.Errorf("the turn is %+v, %v", changes.Turn, err)
	}
	host = answering(t, `[{"sharedWith":["p2"]}]`)
	turns, err := api.ChangedTurns.Call(t.Context(), forwarder{host, reflect.TypeFor[[]api.ChangedTurn]()}, api.PaneRef{Pane: "far:p1"})
	if err != nil || turns[0].SharedWith[0] != "far:p2" {
		t.Errorf("the turns are %+v, %v", turns, err)
	}
}

func TestWhatAHostListsIsBounded(t *testing.T) {
	var listed strings.Builder
	listed.WriteString(`[{"id":"p0"},{"id":"other:p1"}`)
	for i := range 2 * maxPanes {
		fmt.Fprintf(&listed, `,{"id":"p%d"}`, i)
	}
	panes := answering(t, "").localisePanes([]byte(listed.String() + "]"))
	if len(panes) != maxPanes-2 || panes[1].ID != "far:p1" {
		t.Errorf("%d panes, of which the second is %s", len(panes), panes[1].ID)
	}
}

func TestAnEventThatCannotBeTakenIsAGap(t *testing.T) {
	for _, raw := range []string{`{"seq":7,"type":"state","time":1}`, `{"seq":7,"type":"state","turn":"` + strings.Repeat("x", maxItem) + `"}`} {
		if got := readEvent([]byte(raw)); got.Type != api.EventGap || got.Seq != 7 {
			t.Errorf("%.40s gave %s %d", raw, got.Type, got.Seq)
		}
	}
}

func TestAReplyThatWouldDecodeIntoFarMoreIsRefused(t *testing.T) {
	crowd := `{"question":{"options":[` + strings.Repeat("{},", 600_000) + `{}]}}`
	_, err := api.Get.Call(t.Context(), forwarder{answering(t, crowd), reflect.TypeFor[api.Pane]()}, api.PaneRef{Pane: "far:p1"})
	if err == nil || !strings.Contains(err.Error(), "1,000,000 values") {
		t.Errorf("a call gave %v", err)
	}
	if got := readEvent([]byte(`{"type":"question.opened",` + crowd[1:])); got.Type != api.EventGap {
		t.Errorf("an event gave %s", got.Type)
	}
}
