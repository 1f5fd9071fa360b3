package snapshot

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// cost adds up the time that some work takes, and the CPU time of this process and its children.
type cost struct{ wall, cpu time.Duration }

func (c *cost) of(work func()) {
	began := time.Now()
	used := cpuTime()
	work()
	c.cpu += cpuTime() - used
	c.wall += time.Since(began)
}

func cpuTime() (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		_ = syscall.Getrusage(who, &usage)
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}

// BenchmarkSnapshot takes turns with `git status` in a repository of 100,000 files.
// Before a turn's end, ten files are edited, one is added and one removed.
func BenchmarkSnapshot(b *testing.B) {
	const folders, filesEach = 5000, 20
	c := newCheckout(b, "echo build > .gitignore; mkdir build; touch build/out")
	write := func(folder, file int, text string) string {
		path := filepath.Join(c.top, fmt.Sprintf("pkg%d/part%d/file%d.go", folder/50, folder%50, file))
		equal(b, os.MkdirAll(filepath.Dir(path), 0o755), nil)
		equal(b, os.WriteFile(path, []byte(text), 0o644), nil)
		return path
	}
	old := time.Now().Add(-time.Hour)
	for n := range folders * filesEach {
		path := write(n/filesEach, n%filesEach, fmt.Sprintln("package", n))
		equal(b, os.Chtimes(path, old, old), nil)
	}
	c.sh("git -c core.bigFileThreshold=1 add -A; git commit -qm all") // That writes one pack, as a clone has.
	take := func() {
		_, err := c.Take(b.Context())
		equal(b, err, nil)
	}
	var first, status, start, end cost
	first.of(take)

	turn := 0
	for b.Loop() {
		turn++
		start.of(take)
		for n := range 10 {
			write((turn*10+n)*37%folders, 0, fmt.Sprintln("edited in turn", turn))
		}
		write(turn%folders, filesEach+turn, "new")
		equal(b, os.Remove(write(turn%folders, 1, "")), nil)
		end.of(take)
		// Without the lock, git status is spared writing the index.
		status.of(func() { equal(b, exec.Command("git", "-C", c.top, "--no-optional-locks", "status").Run(), nil) })
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(first.cpu.Milliseconds()), "first-cpu-ms")
	b.ReportMetric(float64(first.wall.Milliseconds()), "first-ms")
	b.ReportMetric(float64(status.cpu.Milliseconds())/float64(turn), "status-cpu-ms")
	b.ReportMetric(float64(status.wall.Milliseconds())/float64(turn), "status-ms")
	for name, taken := range map[string]cost{"start": start, "end": end} {
		b.ReportMetric(float64(taken.cpu)/float64(status.cpu), name+"/status-cpu")
		b.ReportMetric(float64(taken.wall)/float64(status.wall), name+"/status")
	}
}

// BenchmarkPatch reads a patch of 20,000 changed lines, beside `git diff` of the same file.
func BenchmarkPatch(b *testing.B) {
	c := newCheckout(b, "seq -f 'the line before it was changed, number %g' 10000 > a"+commit)
	c.limits.File = 1 << 20
	file := c.changed(c.turn("seq -f 'the line after it was changed, number %g' 10000 > a"))[0]
	var ours, theirs cost
	for b.Loop() {
		ours.of(func() {
			patch, err := c.Patch(b.Context(), file, 0)
			equal(b, err, nil)
			equal(b, len(patch.Lines), 20001)
		})
		theirs.of(func() { equal(b, exec.Command("git", "-C", c.top, "diff").Run(), nil) })
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(ours.cpu.Milliseconds())/float64(b.N), "patch-cpu-ms")
	b.ReportMetric(float64(theirs.cpu.Milliseconds())/float64(b.N), "git-diff-cpu-ms")
}
