package layout

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var wideRoom = Room{Area: Size{197, 48}, Readable: Size{60, 20}, Sidebar: 27}

// projectOf reads a test's pane id, such as api1.
func projectOf(pane string) string { return strings.TrimRight(pane, "0123456789") }

func nameTabs(l *Layout) {
	l.NameTabs(func(pane string) (Origin, bool) {
		return Origin{Project: projectOf(pane), ProjectName: projectOf(pane), PaneName: pane}, true
	})
}

func open(l *Layout, at Placement, panes ...string) {
	for _, pane := range panes {
		at.Project = projectOf(pane)
		l.Add(pane, at)
		nameTabs(l)
	}
}

func wantTabs(t *testing.T, l Layout, want string) {
	t.Helper()
	var tabs []string
	for _, tab := range l.Tabs {
		tabs = append(tabs, fmt.Sprint(tab.Label(), tab.Panes()))
	}
	if got := strings.Join(tabs, " "); got != want {
		t.Errorf("the tabs are %s, want %s", got, want)
	}
}

func TestAPaneJoinsItsProjectsTabAndNoneThatWasSetApart(t *testing.T) {
	l := Layout{Room: Room{Area: Size{117, 38}, Readable: Size{60, 20}}}
	open(&l, Placement{}, "api1", "web1", "api2")
	open(&l, Placement{TabName: "logs"}, "api3")
	open(&l, Placement{}, "api4", "web2")
	wantTabs(t, l, "api[api1 api2] web[web1 web2] logs[api3] api/api4[api4]")
}

func TestATabKeepsItsNameAsPanesComeAndGo(t *testing.T) {
	l := Layout{Room: wideRoom}
	open(&l, Placement{}, "api1")
	open(&l, Placement{NewTab: true}, "api2")
	open(&l, Placement{TabName: "api/api2"}, "web1")
	l.Remove("api2")
	l.Remove("api1")
	l.Move("web1", Placement{})
	nameTabs(&l)
	wantTabs(t, l, "api/api2[web1]")
}

func TestOfTabsWithOneNameAPaneTakesItsProjects(t *testing.T) {
	var l Layout
	open(&l, Placement{TabName: "dev", NewTab: true}, "api1", "web1")
	open(&l, Placement{TabName: "dev"}, "web2", "docs1")
	open(&l, Placement{}, "web3")
	wantTabs(t, l, "dev[api1 docs1] dev[web1 web2 web3]")
}

func TestTheFirstTerminalSpreadsPanesWithinTheirProjects(t *testing.T) {
	var l Layout
	open(&l, Placement{}, "api1", "web1", "api2", "api3")
	open(&l, Placement{TabName: "logs"}, "web2", "web3", "web4")
	l.Fit(Room{Area: Size{117, 38}, Readable: Size{60, 20}})
	nameTabs(&l)
	wantTabs(t, l, "api[api1 api2] api/api3[api3] web[web1] logs[web2 web3 web4]")
}

func TestASplitWithNoPaneNamedStaysInItsProject(t *testing.T) {
	l := Layout{Room: wideRoom}
	open(&l, Placement{}, "api1", "api2", "web1")
	l.Focus = "api1"
	open(&l, Placement{Split: Down}, "api3", "web2")
	open(&l, Placement{Split: Down, TabName: "logs"}, "api4", "api5")
	wantTabs(t, l, "api[api1 api3 api2] web[web1 web2] logs[api4 api5]")
}

func TestAPaneWithNoPlaceAskedForLeavesArrangedTabsAndOtherProjectsAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l := Layout{Room: wideRoom}
		for i := range rapid.IntRange(1, 20).Draw(t, "panes") {
			pane := fmt.Sprint(rapid.SampledFrom([]string{"api", "web"}).Draw(t, "project"), i)
			at := rapid.SampledFrom([]Placement{{}, {}, {NewTab: true}, {Split: Right}, {TabName: "logs"}}).Draw(t, "place")
			before := l.Clone()
			open(&l, at, pane)
			for i, was := range before.Tabs {
				now := l.Tabs[i]
				mayChange := at != Placement{} || !was.Manual && !was.Apart && was.Project == projectOf(pane)
				if now.ID != was.ID || now.Label() != was.Label() || !mayChange && !reflect.DeepEqual(now, was) {
					t.Fatalf("%s turned %+v into %+v", pane, was, now)
				}
			}
		}
	})
}

func TestATabsSplitsBuildItAgain(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var l Layout
		l.Add("0", Placement{})
		for i := range rapid.IntRange(1, 8).Draw(t, "splits") {
			l.Add(fmt.Sprint(i+1), Placement{
				Beside: rapid.SampledFrom(l.Panes()).Draw(t, "beside"),
				Split:  rapid.SampledFrom([]Direction{Right, Down}).Draw(t, "side"),
				Share:  float64(rapid.IntRange(1, 15).Draw(t, "sixteenths")) / 16,
			})
		}
		var again Layout
		again.Add("0", Placement{})
		for _, split := range l.Tabs[0].Splits() {
			again.Add(split.Pane, Placement{Beside: split.Beside, Split: split.Side, Share: split.Share})
		}
		if !reflect.DeepEqual(again, l) {
			t.Fatalf("%v were built as %v", l.Tabs[0].Splits(), again.Tabs[0].Splits())
		}
	})
}

func TestALayoutWithNoProjectsKeepsItsTabsAndGainsThem(t *testing.T) {
	const stored = `{"tabs":[{"id":1,"root":{"ratio":0.5,"first":{"pane":"api1"},"second":{"pane":"web1"}}},` +
		`{"id":3,"name":"mine","manual":true,"root":{"stacked":true,"ratio":0.25,"first":{"pane":"web2"},"second":{"pane":"web3"}}}],` +
		`"room":{"area":{"cols":197,"rows":48},"readable":{"cols":60,"rows":20}},"lastTab":3}`
	var l Layout
	if err := json.Unmarshal([]byte(stored), &l); err != nil {
		t.Fatal(err)
	}
	nameTabs(&l)
	open(&l, Placement{}, "api2")
	wantTabs(t, l, "api[api1 web1 api2] mine[web2 web3]")
	if split := l.Tabs[1].Splits()[0]; split.Side != Down || math.Abs(split.Share-0.75) > 0.001 {
		t.Errorf("the split is %+v", split)
	}
}

func TestSizesCountTheSidebarTheZoomAndACrowd(t *testing.T) {
	l := Layout{Room: wideRoom, Focus: "api1"}
	check := func(when string, want Size) {
		t.Helper()
		if got := l.Sizes()["api1"]; got != want {
			t.Errorf("%s it is %v, want %v", when, got, want)
		}
	}
	open(&l, Placement{}, "api1", "api2")
	check("beside the sidebar", Size{83, 46})
	l.Zoomed = true
	check("zoomed", Size{168, 46})
	l.Zoomed = false
	open(&l, Placement{}, "api3", "api4", "api5", "api6")
	check("beside the strip", Size{64, 22})
	l.Fit(Room{Area: Size{77, 22}, Readable: Size{60, 20}})
	check("in a crowd", Size{75, 20})
	l.Fit(Room{Area: Size{40, 22}, Readable: Size{60, 20}})
	check("after a phone", Size{})
}
