package vault

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// outline is all that a catalog makes of its files.
func outline(c *catalog) (lines []string) {
	for _, s := range c.sessions {
		line := fmt.Sprintf("%+v", s.public())
		for _, f := range s.allFiles() {
			line += fmt.Sprint(" ", f.Path, f.Offset)
		}
		lines = append(lines, line)
	}
	var strays []string
	for _, f := range c.strays {
		strays = append(strays, fmt.Sprint("stray ", f.Path, f.Offset))
	}
	slices.Sort(strays)
	return append(lines, strays...)
}

func (s *store) currentCatalog() *catalog {
	s.sync()
	c, _, err := s.lookup(s.t.Context())
	s.must(err)
	return c
}

func TestACatalogThatFollowsChangesIsAsOneMadeAnew(t *testing.T) {
	s := newStore(t)
	random := rand.New(rand.NewPCG(3, 4))
	var all []*transcript
	for step := range 200 {
		id, other := fmt.Sprint("s", step), fmt.Sprint("s", random.IntN(step+20)) // The other may come later, or never.
		switch kind := random.IntN(12); {
		case kind == 0 || all == nil:
			all = append(all, s.claude(id).prompt("hi"))
		case kind == 1:
			all = append(all, s.claude(id).raw("{}\n"))
		case kind == 2:
			all = append(all, s.claude("agent-"+id).prompt("hi").move(".claude/projects/p/"+other+"/subagents"))
		case kind == 3 || kind == 4:
			all = append(all, s.codex(id, nil))
		case kind == 5:
			all = append(all, s.codex(id, object{"history_base": object{"thread_id": other, "end_byte_offset": 1 << 20}}))
		case kind == 6:
			all = append(all, s.codebuddy(id, "twice").prompt("hi"))
		default:
			all[random.IntN(len(all))].prompt("more")
		}
		if random.IntN(3) == 0 {
			continue // The next snapshot has several changes.
		}
		followed := s.currentCatalog()
		anew := newCatalog(followed.snapshot, 0)
		s.group(anew, s.currentMarks())
		if got, want := outline(followed), outline(anew); !slices.Equal(got, want) {
			t.Fatalf("at step %d it has\n%q\nwant\n%q", step, got, want)
		}
	}
}

func TestANewSessionAndItsLinesLeaveTheOthersGrouped(t *testing.T) {
	s := newStore(t)
	s.claude("old").prompt("hi")
	before := s.currentCatalog()
	w := s.claude("new").raw("{}\n")
	s.currentCatalog()
	w.prompt("hi")
	s.currentCatalog()
	w.answer("hello")
	if after := s.currentCatalog(); after.lineage != before.lineage || len(after.sessions) != 2 || after.sessions[1] != before.sessions[0] {
		t.Errorf("the files were grouped anew, as %q", outline(after))
	}
}
