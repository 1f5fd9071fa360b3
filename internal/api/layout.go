package api

import (
	"strings"
	"unicode/utf8"
)

// The calls on the layout, which all terminals share. They name panes by id.
// A pane of another host has its place in this server's layout, so none of
// these calls is passed on to that host.
var (
	// GetLayout returns `tabs`, `focus` and `zoomed`, as `layout --json` prints them.
	GetLayout = Method[Nothing, Layout]{Name: "layout.get", Retry: Safe}
	// FocusPane says where the next terminal to attach starts. Attached terminals keep their focus.
	FocusPane = Method[FocusParams, Nothing]{Name: "layout.focus"}
	// GoTo moves the focus, also in the terminal that was used last. It goes to the `pane`, which is by
	// default the focused one or one in the `tab`. With `towards` it goes on to that pane's neighbour.
	GoTo = Method[GoToParams, Nothing]{Name: "layout.goto"}
	// MovePane gives a pane another place, in the terms of `pane.open`. With no place, the pane gets a new
	// tab.
	MovePane = Method[MoveParams, Nothing]{Name: "layout.move"}
	// SwapPanes makes two panes trade places.
	SwapPanes = Method[SwapParams, Nothing]{Name: "layout.swap"}
	// ResizePane moves the pane's nearest border by some `cells`, if it has one. `towards` is left, right,
	// up or down. `cols` and `rows` are the size of the tab, by default that of the last `layout.fit`.
	ResizePane = Method[ResizeParams, Nothing]{Name: "layout.resize"}
	// Divide sets the border between two panes. The side of `pane` gets the share `ratio`, from 0 to 1. By
	// default `other` is the pane across its own split.
	Divide = Method[DivideParams, Nothing]{Name: "layout.divide"}
	// TileTab undoes a tab's splits and resizes.
	TileTab = Method[TabRef, Nothing]{Name: "layout.tile"}
	// ShapeTab arranges a tab's panes in one of tmux's layouts, such as main-vertical.
	ShapeTab = Method[ShapeParams, Nothing]{Name: "layout.shape"}
	// OrderTab gives a tab that `position` in the bar, or the last one if there are fewer tabs.
	OrderTab = Method[OrderParams, Nothing]{Name: "layout.order"}
	// RenameTab names a tab. With an empty name, the tab is named after its project again.
	RenameTab = Method[RenameTabParams, Nothing]{Name: "layout.rename"}
	// FitLayout tiles the tabs for a size, as a terminal does when it is used. The first four numbers are
	// each from 1 to 10,000. `sidebar` is the columns that the open sidebar takes, and with `sidebarStays`
	// it does not fold.
	FitLayout = Method[FitParams, Nothing]{Name: "layout.fit"}
)

// Layout is the tabs, in the order of the tab bar.
type Layout struct {
	Tabs []Tab `json:"tabs"`
	// Focus is the pane that any terminal last went to, and where the next one starts.
	Focus NullString `json:"focus"`
	// Zoomed is set if that pane fills its tab.
	Zoomed bool `json:"zoomed"`
}

// Tab is one tab of the layout.
type Tab struct {
	// ID is not the tab's number on the screen, which changes as tabs close.
	ID int `json:"id"`
	// Name is the one on the tab bar.
	Name string `json:"name"`
	// Panes are ids, left before right and top before bottom.
	Panes []string `json:"panes"`
	// Project is that of the pane that the tab was opened for: a folder, or HOST:FOLDER.
	Project NullString `json:"project"`
	// Arranged is set if somebody has split or resized the tab, which then no longer tiles itself.
	Arranged bool `json:"arranged"`
	// Splits build the tab again from its first pane, if they are opened in this order.
	Splits []Split `json:"splits"`
}

// Split is a pane's place, in the terms of a [Spec].
type Split struct {
	Pane   string `json:"pane"`
	Beside string `json:"beside"`
	Split  string `json:"split"`
	Size   int    `json:"size"`
}

// The sides of a pane that a new one can take.
const (
	SplitRight = "right"
	SplitDown  = "down"
)

// MaxTabName is the most characters in a tab's name.
const MaxTabName = 200

// CheckPlace reports a mistake in where the spec puts its pane.
func (s Spec) CheckPlace() error {
	switch {
	case s.Split != "" && s.Split != SplitRight && s.Split != SplitDown:
		return Errorf(CodeUsage, "a split is right or down, not %q", s.Split)
	case s.Size < 0 || s.Size > 99:
		return Errorf(CodeUsage, "a pane's share of a split is from 1 to 99 percent, not %d", s.Size)
	case s.TabName != "" && strings.TrimSpace(s.TabName) == "" || utf8.RuneCountInString(s.TabName) > MaxTabName:
		return Errorf(CodeUsage, "a tab's name is from 1 to %d characters", MaxTabName)
	}
	return nil
}

// TabRef names a tab by its id.
type TabRef struct {
	Tab int `json:"tab"`
}

// FocusParams is where a terminal is, or where the next one starts.
type FocusParams struct {
	Pane   string `json:"pane"`
	Zoomed bool   `json:"zoomed,omitempty"`
}

// GoToParams moves the focus of the terminal that was used last.
type GoToParams struct {
	// Pane is by default the focused one, or the first of Tab if that lies elsewhere.
	Pane string `json:"pane,omitempty"`
	Tab  int    `json:"tab,omitempty"`
	// Towards goes on to the pane's neighbour: left, right, up or down.
	Towards string `json:"towards,omitempty"`
	// Zoom is by default kept if the focus stays, and otherwise ended.
	Zoom *bool `json:"zoom,omitempty"`
}

// MoveParams gives a pane another place, in the terms of a [Spec]. With no
// place, the pane gets a new tab.
type MoveParams struct {
	Pane    string `json:"pane"`
	Tab     int    `json:"tab,omitempty"`
	TabName string `json:"tabName,omitempty"`
	NewTab  bool   `json:"newTab,omitempty"`
	Beside  string `json:"beside,omitempty"`
	Split   string `json:"split,omitempty"`
	Size    int    `json:"size,omitempty"`
}

// SwapParams makes two panes trade places.
type SwapParams struct {
	Pane  string `json:"pane"`
	Other string `json:"other"`
}

// ResizeParams moves the border nearest to a pane.
type ResizeParams struct {
	Pane    string `json:"pane"`
	Towards string `json:"towards"` // left, right, up or down
	Cells   int    `json:"cells"`
	// Cols and Rows are the size of the tab that Cells is measured in. They
	// default to those of the last [FitLayout].
	Cols int `json:"cols,omitempty"`
	Rows int `json:"rows,omitempty"`
}

// DivideParams sets the border between two panes of one tab.
type DivideParams struct {
	Pane string `json:"pane"`
	// Other is by default across the innermost split around Pane.
	Other string `json:"other,omitempty"`
	// Ratio is the share of the split that Pane's side gets, from 0 to 1.
	Ratio *float64 `json:"ratio"`
}

// ShapeParams arranges a tab's panes in a shape that has the name of a layout of tmux, such as "main-vertical".
type ShapeParams struct {
	Tab   int    `json:"tab"`
	Shape string `json:"shape"`
}

// OrderParams moves a tab in the bar.
type OrderParams struct {
	Tab      int `json:"tab"`
	Position int `json:"position"` // its new number, from 1
}

// RenameTabParams names a tab. An empty name brings back that of its project.
type RenameTabParams struct {
	Tab  int    `json:"tab"`
	Name string `json:"name"`
}

// FitParams says what size the tabs are tiled for and new panes are placed for.
type FitParams struct {
	Cols int `json:"cols"`
	Rows int `json:"rows"`
	// MinPaneCols and MinPaneRows are the least that a pane needs to be readable.
	MinPaneCols int `json:"minPaneCols"`
	MinPaneRows int `json:"minPaneRows"`
	// Sidebar is how many of Cols the sidebar takes while it is open. Unless
	// SidebarStays is set, it folds to keep the panes readable.
	Sidebar      int  `json:"sidebar,omitempty"`
	SidebarStays bool `json:"sidebarStays,omitempty"`
}
