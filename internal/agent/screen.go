package agent

// Screen is a pane's visible rows, top first.
type Screen []Row

// Row is one row of a screen, without trailing blanks.
type Row struct {
	Text string
	// Solid is Text with its faint cells blanked, which tells a draft from a
	// placeholder.
	Solid string
}
