package layout

import (
	"encoding/json"
	"flag"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// layoutFor opens n panes on a terminal, less its two bars and the glyph strip.
func layoutFor(cols, rows, n int) (Layout, Rect) {
	area := Rect{W: cols - 3, H: rows - 2}
	var l Layout
	l.Fit(Room{Area: area.Size(), Readable: Size{60, 20}})
	for i := range n {
		l.Add(fmt.Sprint("p", i+1), Placement{})
	}
	return l, area
}

// shape lists, for each tab, how many panes each of its columns holds.
func shape(l Layout, area Rect) (tabs [][]int) {
	for _, tab := range l.Tabs {
		var columns []int
		for _, tile := range tab.Tiles(area) {
			if tile.Y == 0 {
				columns = append(columns, 0)
			}
			columns[len(columns)-1]++
		}
		tabs = append(tabs, columns)
	}
	return tabs
}

// TestMain fixes the property's seed; -rapid.seed=0 tries a fresh one.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	m.Run()
}

func TestTilingKeepsAgentsReadable(t *testing.T) {
	for _, c := range []struct {
		cols, rows, panes int
		want              string
	}{
		{200, 50, 2, "[[1 1]]"},
		{200, 50, 3, "[[1 2]]"},
		{200, 50, 4, "[[2 2]]"},
		{200, 50, 7, "[[2 2 2] [1]]"},
		{140, 50, 2, "[[1 1]]"},
		{120, 40, 3, "[[1 1] [1]]"},
		{120, 24, 2, "[[1 1]]"},
		{100, 50, 2, "[[2]]"},
		{80, 24, 2, "[[1] [1]]"},
	} {
		if got := fmt.Sprint(shape(layoutFor(c.cols, c.rows, c.panes))); got != c.want {
			t.Errorf("%d panes on %dx%d: %s, want %s", c.panes, c.cols, c.rows, got, c.want)
		}
	}
}

func TestPanesOpenedUnseenAreSpreadForTheFirstTerminal(t *testing.T) {
	var l Layout
	for _, pane := range []string{"a", "b", "c"} {
		l.Add(pane, Placement{})
	}
	small := Room{Area: Size{77, 22}, Readable: Size{60, 20}}
	l.Fit(small)
	if len(l.Tabs) != 3 {
		t.Errorf("3 panes in %d tabs of a small terminal", len(l.Tabs))
	}
	l.Fit(defaultRoom)
	if len(l.Tabs) != 3 {
		t.Errorf("a later terminal moved panes between tabs")
	}
}

func TestTheFirstTerminalKeepsTabsAndSplitsThatWereAskedFor(t *testing.T) {
	var l Layout
	l.Add("a", Placement{})
	l.Add("b", Placement{NewTab: true})
	l.Add("c", Placement{NewTab: true})
	l.Add("d", Placement{Beside: "c", Split: Down})
	l.Fit(defaultRoom)
	if len(l.Tabs) != 3 || l.TabOf("b").Manual || !l.TabOf("d").Root.Stacked {
		t.Errorf("the tabs are %+v", l.Tabs)
	}
}

func TestTheStoredNamesNeverChange(t *testing.T) {
	const stored = `{"tabs":[{"id":2,"name":"api","manual":true,"root":{"stacked":true,"ratio":0.25,` +
		`"first":{"pane":"p1"},"second":{"pane":"p2"}}}],` +
		`"room":{"area":{"cols":77,"rows":22},"readable":{"cols":60,"rows":20}},"lastTab":3,"focus":"p2"}`
	var l Layout
	if err := json.Unmarshal([]byte(stored), &l); err != nil {
		t.Fatal(err)
	}
	if saved, _ := json.Marshal(l); string(saved) != stored {
		t.Errorf("read\n%s\nand wrote\n%s", stored, saved)
	}
}

func drag(tab *Tab, area Rect, divider Divider, x, y int) {
	ratio, _ := tab.RatioAt(area, divider, x, y)
	tab.Divide(divider.Before, divider.After, ratio)
}

func TestADraggedBorderIsKept(t *testing.T) {
	l, area := layoutFor(203, 50, 2)
	tab := l.TabOf("p1")
	divider, found := tab.DividerAt(area, 99, 10)
	if !found {
		t.Fatal("no divider on the left pane's border")
	}
	drag(tab, area, divider, 69, 12)
	l.Fit(l.Room)
	l.Add("p3", Placement{})
	if got := tab.Tiles(area)[0]; got.W != 70 || got.H != area.H {
		t.Errorf("after another pane opened, the dragged one is %+v", got)
	}
	l.Retile(tab)
	if got := tab.Tiles(area)[0].W; got != 100 {
		t.Errorf("tiled again, it is %d wide", got)
	}
}

func TestNeighboursShareAnEdge(t *testing.T) {
	l, area := layoutFor(200, 50, 4)
	tiles := l.Tabs[0].Tiles(area)
	for side, want := range map[Direction]string{Left: "p2", Up: "p3", Right: "", Down: ""} {
		if got := Neighbour(tiles, "p4", side); got != want {
			t.Errorf("%s of the bottom right pane: %q, want %q", side, got, want)
		}
	}
}

func TestPanesCoverTheAreaExactlyAfterAnyActions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var l Layout
		open := []string{}
		opened := 0
		area := Rect{X: 3, Y: 1, W: 100, H: 40}
		pane := func() string { return rapid.SampledFrom(append([]string{""}, open...)).Draw(t, "pane") }
		side := func() Direction { return rapid.SampledFrom([]Direction{Left, Right, Up, Down}).Draw(t, "side") }
		split := func() Direction { return rapid.SampledFrom([]Direction{"", Right, Down}).Draw(t, "split") }
		name := func() string { return rapid.SampledFrom([]string{"", "", "a", "b"}).Draw(t, "name") }
		number := func(low, high int) int { return rapid.IntRange(low, high).Draw(t, "n") }
		t.Repeat(map[string]func(*rapid.T){
			"add": func(*rapid.T) {
				opened++
				l.Add(fmt.Sprint(opened), Placement{Tab: number(0, 3), NewTab: number(0, 5) == 0, Beside: pane(), Split: split(), TabName: name()})
				open = append(open, fmt.Sprint(opened))
			},
			"remove": func(*rapid.T) {
				gone := pane()
				l.Remove(gone)
				open = slices.DeleteFunc(open, func(p string) bool { return p == gone })
			},
			"move": func(*rapid.T) {
				l.Move(pane(), Placement{Tab: number(0, 3), TabName: name(), Beside: pane(), Split: split()})
			},
			"order": func(*rapid.T) { l.Reorder(number(0, 3), number(0, 4)) },
			"swap":  func(*rapid.T) { l.Swap(pane(), pane()) },
			"retile": func(*rapid.T) {
				if tab := l.TabOf(pane()); tab != nil {
					l.Retile(tab)
				}
			},
			"resize the terminal": func(*rapid.T) {
				area.W = number(0, 300)
				area.H = number(0, 90)
				l.Fit(Room{Area: area.Size(), Readable: Size{60, 20}})
			},
			"resize a pane": func(*rapid.T) {
				if p := pane(); p != "" {
					l.TabOf(p).Resize(area, p, side(), number(1, 200))
				}
			},
			"drag": func(*rapid.T) {
				if tab := l.TabOf(pane()); tab != nil {
					tile := tab.Tiles(area)[0]
					if divider, ok := tab.DividerAt(area, tile.X+tile.W-1, tile.Y+tile.H-1); ok {
						drag(tab, area, divider, number(-9, 400), number(-9, 400))
					}
				}
			},
			"": func(t *rapid.T) { checkLayout(t, l, open, area) },
		})
	})
}

func checkLayout(t *rapid.T, l Layout, open []string, area Rect) {
	if got := l.Panes(); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(open))) {
		t.Fatalf("the layout holds %v, want %v", got, open)
	}
	for _, tab := range l.Tabs {
		tiles := tab.Tiles(area)
		covered := 0
		for i, a := range tiles {
			covered += a.W * a.H
			if a.W < 0 || a.H < 0 || overlap(a.Rect, area) != a.W*a.H {
				t.Fatalf("%v is not inside %v", a, area)
			}
			if tab.Fits(area.Size()) && (a.W < smallestTile.Cols || a.H < smallestTile.Rows) {
				t.Fatalf("%v is too small although the tab fits", a)
			}
			for _, b := range tiles[:i] {
				if overlap(a.Rect, b.Rect) > 0 {
					t.Fatalf("%v overlaps %v", a, b)
				}
			}
		}
		if len(tiles) == 0 || covered != area.W*area.H {
			t.Fatalf("%v cover %d cells of %v", tiles, covered, area)
		}
	}
	var restored Layout
	saved, _ := json.Marshal(l)
	if err := json.Unmarshal(saved, &restored); err != nil || !reflect.DeepEqual(restored, l.Clone()) {
		t.Fatalf("the layout does not survive saving: %s: %v", saved, err)
	}
}

func overlap(a, b Rect) int {
	return max(min(a.X+a.W, b.X+b.W)-max(a.X, b.X), 0) * max(min(a.Y+a.H, b.Y+b.H)-max(a.Y, b.Y), 0)
}
