package index

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/search/words"
)

func TestLookupsHoldThroughMergesAndDeletions(t *testing.T) {
	x, random := New(t.TempDir()), rand.New(rand.NewPCG(1, 2))
	defer x.Close()
	word := func() string { return fmt.Sprintf("%cx%d", 'a'+random.IntN(3), random.IntN(9000)) }
	live := map[int64][]string{}
	var held Held
	var chunks []Chunk
	write := func(change func(*Writer)) {
		t.Helper()
		if err := x.Write(t.Context(), change); err != nil {
			t.Fatal(err)
		}
	}
	for range 5 * mergeCount {
		write(func(w *Writer) {
			w.HoldIn(&held)
			list := make([]string, 1+random.IntN(2000))
			for i := range list {
				list[i] = word()
			}
			w.AddText(strings.Join(list, " "), Field(w.chunk%fieldCount), 1, 0)
			chunk, _ := w.EndChunk(Span{})
			chunks = append(chunks, chunk)
			live[chunk.ID] = list
			if i := random.IntN(3 * len(chunks)); i < len(chunks) {
				w.DeleteChunks(chunks[i : i+1])
				delete(live, chunks[i].ID)
			}
		})
	}
	for i := range 200 {
		text, prefix := word(), i%2 == 0
		if prefix {
			text = text[:1+random.IntN(len(text))]
		}
		var want, got []int64
		for chunk, list := range live {
			if slices.ContainsFunc(list, func(w string) bool { return w == text || prefix && strings.HasPrefix(w, text) }) {
				want = append(want, chunk)
			}
		}
		slices.Sort(want)
		term, _ := words.NewTerm(text, prefix)
		_, spots, err := x.Lookup(term)
		for _, spot := range spots[0] {
			if live[spot.Chunk] == nil {
				continue
			}
			got = append(got, spot.Chunk)
			near := strings.Join(live[spot.Chunk], " ")
			if spot.Line > 0 {
				near = near[int(spot.Step)*StepSize:]
				near = near[:min(len(near), StepSize+len(text))]
			}
			if spot.Field != Field((spot.Chunk-1)%fieldCount) || !strings.Contains(near, text) {
				t.Fatalf("%q is not at %+v", text, spot)
			}
		}
		slices.Sort(got)
		if got = slices.Compact(got); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%q (prefix %t) is in %v, want %v; %v", text, prefix, got, want, err)
		}
	}
	count := func(table string) (n int) {
		if _, err := x.view(func(tx *sql.Tx) error { return tx.QueryRow(`SELECT count(*) FROM ` + table).Scan(&n) }); err != nil {
			t.Fatal(err)
		}
		return n
	}
	if n := count("segments"); n > 2*mergeCount {
		t.Errorf("%d segments", n)
	}
	if write(func(w *Writer) { w.DeleteChunks(chunks) }); count("blocks") > 0 {
		t.Error("tokens outlive their chunks")
	}
}
