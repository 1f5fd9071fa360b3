package engine

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// The five kinds of flood, as a PTY delivers them.
var floods = []struct {
	name  string
	piece func(*rand.Rand) string
}{
	{"plain", func(r *rand.Rand) string { return phrase(r, 20+r.IntN(121), 0) + "\r\n" }},
	{"sgr", func(r *rand.Rand) string { return phrase(r, 20+r.IntN(121), 1) + "\r\n" }},
	{"cjk", func(r *rand.Rand) (line string) {
		for range 5 + r.IntN(14) {
			line += pick(r, wideWords...)
		}
		return line + "\r\n"
	}},
	{"redraw", func(r *rand.Rand) (frame string) {
		for row := 1; row < 45; row++ {
			frame += fmt.Sprintf("\x1b[%d;1H%s\x1b[K", row, phrase(r, 190, 0.2))
		}
		return frame
	}},
	{"region", func(r *rand.Rand) string {
		return "\x1b[1;40r\x1b[40;1H\r\n" + phrase(r, 20+r.IntN(121), 0) + "\x1b[r\x1b[43;1H> "
	}},
}

var (
	codeWords = strings.Fields("func return error nil string buffer window cursor if for the a of 0 42 := { } ( ) ok go test build")
	wideWords = strings.Fields("漢字 编辑器 窗口 滚动记录 ありがとう 端末 프로그램 화면 😀 🌍 👋🏾 👨‍🔬 ✨ o\u0308 go")
)

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// phrase fills a width with words, of which a share is coloured.
func phrase(r *rand.Rand, width int, coloured float64) string {
	var words []string
	for word := pick(r, codeWords...); len(word) < width; word = pick(r, codeWords...) {
		width -= len(word) + 1
		if r.Float64() < coloured {
			style := pick(r, fmt.Sprint("1;3", r.IntN(8)), fmt.Sprint("38;5;", r.IntN(256)),
				fmt.Sprintf("38;2;%d;%d;%d", r.IntN(256), r.IntN(256), r.IntN(256)))
			word = "\x1b[" + style + "m" + word + "\x1b[0m"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func flood(piece func(*rand.Rand) string, size int) (data []byte) {
	for r := rand.New(rand.NewPCG(1, 1)); len(data) < size; {
		data = append(data, piece(r)...)
	}
	return data
}

// reference returns x/vt with its replies read, without which it blocks.
func reference(tb testing.TB, cols, rows int) *vt.Emulator {
	ref := vt.NewEmulator(cols, rows)
	ref.SetScrollbackSize(scrollbackLines)
	go func() { _, _ = io.Copy(io.Discard, ref) }()
	tb.Cleanup(func() { ref.InputPipe().(io.Closer).Close() })
	return ref
}

func pour(w io.Writer, data []byte) {
	for part := range slices.Chunk(data, 4096) {
		w.Write(part)
	}
}

func BenchmarkFlood(b *testing.B) {
	for _, f := range floods {
		data := flood(f.piece, 1<<20)
		run := func(b *testing.B, w io.Writer) {
			pour(w, slices.Repeat(data, 4)) // fills the scrollback
			b.SetBytes(int64(len(data)))
			b.ReportAllocs()
			before := cpuTime()
			for b.Loop() {
				pour(w, data)
			}
			b.ReportMetric(float64(b.N*len(data))/1e6/(cpuTime()-before).Seconds(), "MB/cpu-s")
		}
		b.Run(f.name+"/engine", func(b *testing.B) { run(b, New(200, 50, scrollbackLines)) })
		b.Run(f.name+"/x-vt", func(b *testing.B) { run(b, reference(b, 200, 50)) })
	}
}

// BenchmarkPTY is a flood from a real process, beside a reader that does nothing.
func BenchmarkPTY(b *testing.B) {
	for _, f := range floods {
		path, data := filepath.Join(b.TempDir(), "flood"), slices.Repeat(flood(f.piece, 1<<20), 8)
		equal(b, os.WriteFile(path, bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), 0o600), nil)
		measure := func(b *testing.B, drain func(cat *exec.Cmd)) {
			b.SetBytes(int64(len(data)))
			before := cpuTime()
			for b.Loop() {
				drain(exec.Command("cat", path))
			}
			b.ReportMetric(float64(b.N*len(data))/1e6/(cpuTime()-before).Seconds(), "MB/cpu-s")
		}
		b.Run(f.name+"/engine", func(b *testing.B) {
			measure(b, func(cat *exec.Cmd) { <-run(b, New(200, 50, scrollbackLines), cat).Done() })
		})
		b.Run(f.name+"/discard", func(b *testing.B) {
			measure(b, func(cat *exec.Cmd) {
				master := must(pty.Start(cat))
				defer master.Close()
				_, _ = io.Copy(io.Discard, master) // ends with EIO
				equal(b, cat.Wait(), nil)
			})
		})
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // cannot fail for this process
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func fullTerminal() *Terminal {
	term := New(200, 50, scrollbackLines)
	pour(term, flood(floods[0].piece, 1<<20))
	return term
}

func BenchmarkReflow(b *testing.B) {
	term := fullTerminal()
	for i := 0; b.Loop(); i++ {
		term.Resize(100+i%2*100, 50)
	}
}

func BenchmarkSnapshot(b *testing.B) {
	term := fullTerminal()
	b.Run("whole", func(b *testing.B) {
		for b.Loop() {
			term.Snapshot()
		}
	})
	b.Run("under-the-lock", func(b *testing.B) {
		for b.Loop() {
			term.clone()
		}
	})
}

func BenchmarkMemory(b *testing.B) {
	lines := flood(func(r *rand.Rand) string { return "\x1b[32mok\x1b[m " + phrase(r, 41, 0) + "\r\n" }, 600<<10)
	for name, data := range map[string][]byte{"empty": []byte("$ "), "full": lines} {
		run := func(b *testing.B, open func() io.Writer) {
			var w io.Writer
			before := heapInUse()
			for b.Loop() {
				w = open()
				pour(w, data)
			}
			b.ReportMetric(float64(heapInUse()-before)/1e3, "kB/pane")
			runtime.KeepAlive(w)
		}
		b.Run(name+"/engine", func(b *testing.B) { run(b, func() io.Writer { return New(200, 50, scrollbackLines) }) })
		b.Run(name+"/x-vt", func(b *testing.B) { run(b, func() io.Writer { return vt.NewEmulator(200, 50) }) })
	}
}

func heapInUse() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestFloodsDoNotAllocate(t *testing.T) {
	for _, f := range floods {
		data, term := flood(f.piece, 256<<10), New(200, 50, 500)
		for range 10 { // until every row has met a long line
			pour(term, data)
		}
		if allocs := testing.AllocsPerRun(5, func() { pour(term, data) }); allocs > 0 {
			t.Errorf("%s: %v allocations", f.name, allocs)
		}
	}
}
