package engine

import "testing"

func TestSideMargins(t *testing.T) {
	const (
		rows    = "abcdef\r\nghijkl\r\nmnopqr"
		margins = "\x1b[?69h\x1b[2;4s" // as terminfo's smglr writes it
	)
	// Each runs on 6 columns and 3 rows.
	for _, c := range []struct{ name, output, want string }{
		{"setting them saves no cursor", "\x1b[3;3H\x1b7\x1b[H" + margins + "\x1b8x", "||  x"},
		{"without their mode the same sequence does", "\x1b[2;2H\x1b[s\x1b[H\x1b[ux", "| x"},
		{"a line feed scrolls between them, and not into the scrollback", rows + margins + "\x1b[3;2H\n", "ahijef|gnopkl|m   qr"},
		{"beside them it scrolls nothing", rows + margins + "\x1b[3;6H\n", "abcdef|ghijkl|mnopqr"},
		{"a reverse index scrolls down", rows + margins + "\x1b[1;2H\x1bM", "a   ef|gbcdkl|mhijqr"},
		{"lines are deleted", rows + margins + "\x1b[2;3H\x1b[Mx", "abcdef|gxopkl|m   qr"},
		{"lines are inserted", rows + margins + "\x1b[2;3H\x1b[9L", "abcdef|g   kl|m   qr"},
		{"cells are inserted and deleted", rows + margins + "\x1b[1;2H\x1b[@\x1b[2;2H\x1b[P", "a bcef|gij kl|mnopqr"},
		{"text wraps", margins + "\x1b[1;2H1234漢5", " 123| 4漢| 5"},
		{"a full row waits for more", margins + "\x1b[1;2H123\rx", " x23"},
		{"motions stop", margins + "\x1b[1;3H\x1b[9Cx\x1b[9Dy\tz", " y z"},
		{"origin mode counts from them", margins + "\x1b[?6h\x1b[2;2Hx", "|  x"},
		{"a wide character on a margin is not torn", "\r\n漢a字" + margins + "\x1b[S", "  a"},
		{"leaving their mode clears them", margins + "\x1b[?69l1234567", "123456>7"},
	} {
		term := written(6, 3, c.output)
		if got := picture(term); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
		describe(t, term)
	}
}

func TestASnapshotKeepsAWideCharacterThatBackedIntoTheMargins(t *testing.T) {
	const output = "\x1b[?69h\x1b[3;5s\x1b[?7lerror\x1b[1;6H漢"
	checkSnapshot(t, written(6, 2), output, len(output), Update{})
}
