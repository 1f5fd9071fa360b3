package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	manyPanes      = 16
	historyLines   = 10_000
	idleSampleTime = 5 * time.Second
	// startupTimersTime lets the timers of a fresh session run out before idleness is measured.
	startupTimersTime = time.Second
)

// measure takes some figures in a fresh session.
type measure struct {
	group    string
	repeated bool // and the medians kept
	take     func(*session, effort) []figure
}

func measures() []measure {
	var all []measure
	for _, kind := range []string{"plain", "sgr", "cjk", "redraw", "region"} {
		all = append(all, measure{"flood", true, flood(kind)})
	}
	return append(all,
		measure{"echo", false, echo("alone", 0)},
		measure{"echo", false, echo("beside floods", 3)},
		measure{"idle", false, idle},
		measure{"memory", false, memory},
		measure{"start", true, start},
	)
}

func (m measure) repeat(mux multiplexer, size effort) ([]figure, error) {
	runs := 1
	if m.repeated {
		runs = size.runs
	}
	var figures []figure
	samples := map[string][]float64{}
	for range runs {
		if err := withSession(mux, func(s *session) { figures = m.take(s, size) }); err != nil {
			return nil, err
		}
		for _, f := range figures {
			samples[f.name] = append(samples[f.name], f.value)
		}
	}
	for i, f := range figures {
		figures[i].value = percentile(samples[f.name], 0.5)
	}
	return figures, nil
}

func flood(kind string) func(*session, effort) []figure {
	return func(s *session, size effort) []figure {
		data := stream(kind, size.megabytes*1e6)
		s.writeFile("stream", data)
		s.attach(s.shellPane("read key; cat stream; printf " + endMark))
		s.waitUntilIdle()
		cpu := s.cpu()
		began := time.Now()
		s.press("\r", endMark)
		return []figure{
			{kind + ", MB/s", float64(len(data)) / 1e6 / time.Since(began).Seconds()},
			{kind + ", CPU ms", millis(s.cpu() - cpu)},
		}
	}
}

func echo(name string, floods int) func(*session, effort) []figure {
	return func(s *session, size effort) []figure {
		self, err := os.Executable()
		s.check(err)
		s.attach([]string{self, "-pane", "echo"})
		s.waitUntilIdle()
		s.add(floods, []string{self, "-pane", "flood"})
		marks := strings.Split(echoMarks, "")
		delays := make([]float64, size.keys)
		for i := range delays {
			time.Sleep(10*time.Millisecond + rand.N(20*time.Millisecond)) // The keys must be out of step with any frame timer.
			began := time.Now()
			s.press("k", marks[i%len(marks)])
			delays[i] = millis(time.Since(began))
		}
		return []figure{{name + ", p50 ms", percentile(delays, 0.5)}, {name + ", p99 ms", percentile(delays, 0.99)}}
	}
}

func idle(s *session, _ effort) []figure {
	pane := s.shellPane(":")
	s.attach(pane)
	s.add(manyPanes-1, pane)
	s.waitUntilIdle()
	time.Sleep(startupTimersTime)
	before := s.cpu()
	time.Sleep(idleSampleTime)
	return []figure{{"16 panes, CPU ms in 5 s", millis(s.cpu() - before)}}
}

func memory(s *session, _ effort) []figure {
	var lines []byte
	for n := range historyLines {
		lines = fmt.Appendf(lines, "\x1b[3%dmline\x1b[m %05d of a build log, with a tail\n", 1+n%6, n)
	}
	s.writeFile("stream", lines)
	pane := s.shellPane("until [ -e go ]; do sleep 0.1; done; cat stream; : >done.$$")
	s.attach(pane)
	s.add(manyPanes-1, pane)
	s.waitUntilIdle()
	empty := s.megabytes()
	s.writeFile("go", nil)
	s.until("the panes to fill", func() bool {
		done, _ := filepath.Glob(filepath.Join(s.dir, "done.*"))
		return len(done) == manyPanes
	})
	s.waitUntilIdle()
	return []figure{{"16 empty panes, MB", empty}, {"16 full panes, MB", s.megabytes()}}
}

func start(s *session, _ effort) []figure {
	pane := s.shellPane(":")
	began := time.Now()
	s.attach(pane)
	return []figure{{"to first character, ms", millis(time.Since(began))}}
}

func millis(d time.Duration) float64 { return d.Seconds() * 1e3 }
