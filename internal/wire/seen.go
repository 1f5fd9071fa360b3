package wire

// Seen marks a pane as seen without focusing or sizing it.
var Seen = Method[PaneRef, Nothing]{"pane.seen"}
