package review

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/viewtest"
)

// shapes say how often a line of code is repeated. The long lines are as long as a patch has
// any, and there are as many as fit in one.
var shapes = []struct {
	name           string
	lines, repeats int
}{{"code", 20000, 1}, {"long", 4000, 25}}

// largeDiff is one hunk of Go, in which two lines of every five are a change and its successor.
func largeDiff(b *testing.B, count, repeats int) *rig {
	lines := []string{"@1"}
	for i := range count {
		text := fmt.Sprintf("\tif err := cache.Put(\"key %d\", items[%d]); err != nil { return retry(err, 3) }", i/5, i%5)
		lines = append(lines, "-+   "[i%5:][:1]+strings.Repeat(text, repeats))
	}
	r := newRig(b)
	r.write("cache.go", lines...)
	r.Width = 182 // This is the page of a terminal of 200 by 50.
	r.Height = 42
	return r
}

// cpuTime counts all threads, and so the garbage collector too.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It cannot fail for this process.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// framed also draws the frame, as the main screen does, and notes when the first lines are in it.
type framed struct {
	*review
	ready time.Duration
}

func (f *framed) Draw(width, height int) views.Page {
	page := f.review.Draw(width, height)
	f.ctx.Styles.Box(f.ctx.Styles.Accent, page.Title, page.Note, page.Lines, width)
	if f.ready == 0 && f.page != nil {
		f.ready = cpuTime()
	}
	return page
}

func openFramed(r *rig) *framed {
	f := &framed{review: New(r.Context, agentPane).(*review)}
	r.Open(f)
	return f
}

func report(b *testing.B, name string, times []time.Duration, percentiles ...int) {
	slices.Sort(times)
	for _, p := range percentiles {
		b.ReportMetric(times[len(times)*p/100].Seconds()*1000, fmt.Sprintf("%s-p%d-cpu-ms", name, p))
	}
}

// BenchmarkOpen counts from the key until the first lines are drawn, and until they have
// their colours and the rest are read. The server's part, which is git's, is left out.
func BenchmarkOpen(b *testing.B) {
	for _, shape := range shapes {
		b.Run(shape.name, func(b *testing.B) {
			r := largeDiff(b, shape.lines, shape.repeats)
			var drawn, settled []time.Duration
			for b.Loop() {
				start := cpuTime()
				drawn = append(drawn, openFramed(r).ready-start)
				settled = append(settled, cpuTime()-start)
			}
			r.Shows("cache.Put")
			report(b, "drawn", drawn, 50)
			report(b, "settled", settled, 50)
		})
	}
}

// BenchmarkKey counts from a key to its picture, with a search's matches and a comment
// on show. What a key leaves to be done away from Update is not counted.
func BenchmarkKey(b *testing.B) {
	keys := strings.Fields("j j f f f n k b G b v k k v ] g n ctrl+d space")
	for _, shape := range shapes {
		b.Run(shape.name, func(b *testing.B) {
			r := largeDiff(b, shape.lines, shape.repeats)
			f := openFramed(r)
			r.comment("why")
			r.Type("/retry")
			r.Press("enter")
			var times []time.Duration
			for b.Loop() {
				key := viewtest.Key(keys[len(times)%len(keys)])
				start := cpuTime()
				later := f.Update(key)
				f.Draw(r.Width, r.Height)
				times = append(times, cpuTime()-start)
				r.Run(later)
			}
			report(b, "key", times, 50, 99)
		})
	}
}
