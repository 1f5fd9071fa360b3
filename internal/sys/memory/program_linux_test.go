package memory

import (
	"slices"
	"testing"
)

func TestOnlyWhatCanBeReadFromItsFileAgainIsDropped(t *testing.T) {
	const smaps = `00400000-00500000 r-xp 00000000 fe:00 7  /opt/my tools/hailmux (deleted)
Rss:                 768 kB
Anonymous:             0 kB
VmFlags: rd ex mr mw me
00500000-00600000 r--p 00100000 fe:00 7  /opt/relocated
Anonymous:             4 kB
00600000-00700000 rw-p 00200000 fe:00 7  /opt/data
Anonymous:             0 kB
00700000-00800000 r--s 00000000 fe:00 8  /opt/shared
Anonymous:             0 kB
00800000-00900000 r-xp 00000000 00:00 0  [vdso]
Anonymous:             0 kB
00900000-00a00000 r--p 00000000 00:00 0
Anonymous:             0 kB
`
	want := []mapping{{0x400000, 0x500000}}
	if got := cleanMappings(smaps); !slices.Equal(got, want) {
		t.Errorf("got %x, want %x", got, want)
	}
}
