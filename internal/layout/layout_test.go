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

// deskFor opens n panes on a terminal, less its two bars and the glyph strip.
func deskFor(cols, rows, n int) (Desk, Rect) {
	area := Rect{W: cols - 3, H: rows - 2}
	var d Desk
	d.Fit(Room{Area: area.Size(), Readable: Size{60, 20}})
	for i := range n {
		d.Add(fmt.Sprint("p", i+1), Placement{})
	}
	return d, area
}

// shape lists, for each tab, how many panes each of its columns holds.
func shape(d Desk, area Rect) (tabs [][]int) {
	for _, tab := range d.Tabs {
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
		if got := fmt.Sprint(shape(deskFor(c.cols, c.rows, c.panes))); got != c.want {
			t.Errorf("%d panes on %dx%d: %s, want %s", c.panes, c.cols, c.rows, got, c.want)
		}
	}
}

func TestPanesOpenedUnseenAreSpreadForTheFirstTerminal(t *testing.T) {
	var d Desk
	for _, pane := range []string{"a", "b", "c"} {
		d.Add(pane, Placement{})
	}
	small := Room{Area: Size{77, 22}, Readable: Size{60, 20}}
	if d.Fit(small); len(d.Tabs) != 3 {
		t.Errorf("3 panes in %d tabs of a small terminal", len(d.Tabs))
	}
	if d.Fit(unseenRoom); len(d.Tabs) != 3 {
		t.Errorf("a later terminal moved panes between tabs")
	}
}

func TestADraggedBorderIsKept(t *testing.T) {
	d, area := deskFor(203, 50, 2)
	tab := d.TabOf("p1")
	divider, found := tab.DividerAt(area, 99, 10)
	if !found {
		t.Fatal("no divider on the left pane's border")
	}
	tab.Drag(area, divider, 69, 12)
	d.Fit(d.Room)
	d.Add("p3", Placement{})
	if got := tab.Tiles(area)[0]; got.W != 70 || got.H != area.H {
		t.Errorf("after another pane opened, the dragged one is %+v", got)
	}
	d.Retile("p1")
	if got := tab.Tiles(area)[0].W; got != 100 {
		t.Errorf("tiled again, it is %d wide", got)
	}
}

func TestNeighboursShareAnEdge(t *testing.T) {
	d, area := deskFor(200, 50, 4)
	tiles := d.Tabs[0].Tiles(area)
	for side, want := range map[Direction]string{Left: "p2", Up: "p3", Right: "", Down: ""} {
		if got := Neighbour(tiles, "p4", side); got != want {
			t.Errorf("%s of the bottom right pane: %q, want %q", side, got, want)
		}
	}
}

func TestPanesCoverTheAreaExactlyAfterAnyActions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var d Desk
		open, opened := []string{}, 0
		area := Rect{X: 3, Y: 1, W: 100, H: 40}
		pane := func() string { return rapid.SampledFrom(append([]string{""}, open...)).Draw(t, "pane") }
		side := func() Direction { return rapid.SampledFrom([]Direction{Left, Right, Up, Down}).Draw(t, "side") }
		number := func(low, high int) int { return rapid.IntRange(low, high).Draw(t, "n") }
		t.Repeat(map[string]func(*rapid.T){
			"add": func(*rapid.T) {
				opened++
				d.Add(fmt.Sprint(opened), Placement{Tab: number(0, 3), NewTab: number(0, 5) == 0, Beside: pane(), Below: number(0, 1) == 0})
				open = append(open, fmt.Sprint(opened))
			},
			"remove": func(*rapid.T) {
				gone := pane()
				d.Remove(gone)
				open = slices.DeleteFunc(open, func(p string) bool { return p == gone })
			},
			"move":   func(*rapid.T) { d.Move(pane(), pane()) },
			"swap":   func(*rapid.T) { d.Swap(pane(), pane()) },
			"retile": func(*rapid.T) { d.Retile(pane()) },
			"resize the terminal": func(*rapid.T) {
				area.W, area.H = number(0, 300), number(0, 90)
				d.Fit(Room{Area: area.Size(), Readable: Size{60, 20}})
			},
			"resize a pane": func(*rapid.T) {
				if p := pane(); p != "" {
					d.TabOf(p).Resize(area, p, side(), number(1, 200))
				}
			},
			"drag": func(*rapid.T) {
				if tab := d.TabOf(pane()); tab != nil {
					tile := tab.Tiles(area)[0]
					if divider, ok := tab.DividerAt(area, tile.X+tile.W-1, tile.Y+tile.H-1); ok {
						tab.Drag(area, divider, number(-9, 400), number(-9, 400))
					}
				}
			},
			"": func(t *rapid.T) { checkDesk(t, d, open, area) },
		})
	})
}

func checkDesk(t *rapid.T, d Desk, open []string, area Rect) {
	if got := d.Panes(); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(open))) {
		t.Fatalf("the desk holds %v, want %v", got, open)
	}
	for _, tab := range d.Tabs {
		tiles, covered := tab.Tiles(area), 0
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
	var restored Desk
	saved, _ := json.Marshal(d)
	if err := json.Unmarshal(saved, &restored); err != nil || !reflect.DeepEqual(restored, d.Clone()) {
		t.Fatalf("the desk does not survive saving: %s: %v", saved, err)
	}
}

func overlap(a, b Rect) int {
	return max(min(a.X+a.W, b.X+b.W)-max(a.X, b.X), 0) * max(min(a.Y+a.H, b.Y+b.H)-max(a.Y, b.Y), 0)
}
