package proc

import (
	"os"
	"slices"
	"testing"
)

func TestOnlyProvenMembersOfATreeAreEnded(t *testing.T) {
	self, err := Lookup(os.Getpid())
	if err != nil || !self.Alive() || (ID{self.PID, self.Start + 1}).Alive() {
		t.Fatalf("this process is %+v, %v", self, err)
	}
	const base = 1 << 23 // above any real pid
	process := func(pid, parent, session int) Info {
		return Info{ID: ID{base + pid, 5}, Parent: base + parent, Session: base + session}
	}
	root, child, detached, stranger := process(1, 0, 1), process(2, 1, 1), process(3, 2, 3), process(4, 0, 4)
	all := []Info{root, child, detached, stranger}

	if got := members(all, []Tree{{Root: root.ID}}, nil); !slices.Equal(got, []ID{root.ID, child.ID, detached.ID}) {
		t.Errorf("a tree is %v", got)
	}
	if got := members(all, []Tree{{Root: ID{root.PID, 4}, Mark: "PANE=p1"}}, nil); got != nil {
		t.Errorf("a pid that was used again gave %v", got)
	}
	if got := members([]Info{detached, stranger}, []Tree{{Root: root.ID}}, []ID{detached.ID}); !slices.Equal(got, []ID{detached.ID}) {
		t.Errorf("an orphan that was listed before gave %v", got)
	}
}
