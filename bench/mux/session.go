package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/creack/pty"

	"github.com/hailmux/hailmux/internal/testkit/usage"
)

const (
	stepTimeout  = time.Minute // for any one wait
	pollInterval = 10 * time.Millisecond
	// A multiplexer is idle when it uses less than maxIdleCPU in idleCheckTime.
	idleCheckTime = 250 * time.Millisecond
	maxIdleCPU    = idleCheckTime / 50
	// The multiplexer's processes inherit this variable, and panes drop it.
	tagName = "MUX_BENCH_SESSION"
)

// multiplexer gives the command lines that drive one.
type multiplexer struct {
	attach, add func(pane []string) []string
	stop        []string
}

func hailmux(binary string) multiplexer {
	return multiplexer{
		attach: func(pane []string) []string { return append([]string{binary, "new", "--attach", "--"}, pane...) },
		add:    func(pane []string) []string { return append([]string{binary, "new", "--"}, pane...) },
		stop:   []string{binary, "server", "stop", "--force"},
	}
}

func tmux(binary string) multiplexer {
	command := func(before string, pane []string, after string) []string {
		return slices.Concat([]string{binary, "-S", "socket"}, strings.Fields(before), pane, strings.Fields(after))
	}
	return multiplexer{
		attach: func(pane []string) []string {
			return command(fmt.Sprint("-u -f /dev/null set -g history-limit ", historyLines, " ; new-session"), pane, "")
		},
		add:  func(pane []string) []string { return command("split-window -d", pane, "; select-layout tiled") },
		stop: command("kill-server", nil, ""),
	}
}

// session is one multiplexer with one terminal, in a folder of its own. After
// its first error every step returns at once.
type session struct {
	mux      multiplexer
	dir      string
	err      error
	client   *exec.Cmd
	terminal *os.File
	awaited  atomic.Pointer[string]
	seen     chan struct{}
}

func withSession(mux multiplexer, use func(*session)) error {
	dir, err := os.MkdirTemp("", "mux")
	if err != nil {
		return err
	}
	s := &session{mux: mux, dir: dir, seen: make(chan struct{}, 1)}
	use(s)
	if s.terminal != nil {
		s.check(s.command(mux.stop).Run())
		_ = s.client.Process.Kill()
		_ = s.client.Wait()
		_ = s.terminal.Close()
		s.until("the server to end", func() bool { return len(s.processes()) == 0 })
	}
	return errors.Join(s.err, os.RemoveAll(dir))
}

// check keeps the first error.
func (s *session) check(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (s *session) writeFile(name string, data []byte) {
	s.check(os.WriteFile(filepath.Join(s.dir, name), data, 0o600))
}

func (s *session) command(argv []string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = s.dir
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + s.dir, "HAILMUX_HOME=" + s.dir, tagName + "=" + s.dir,
		"SHELL=/bin/sh", "TERM=xterm-256color", "COLORTERM=truecolor", "LANG=C.UTF-8",
	}
	return cmd
}

func untagged(pane []string) []string { return append([]string{"env", "-u", tagName}, pane...) }

// attach starts the multiplexer with one pane, and waits to see that pane.
func (s *session) attach(pane []string) {
	s.client = s.command(s.mux.attach(untagged(pane)))
	s.awaited.Store(new(readyMark))
	terminal, err := pty.StartWithSize(s.client, &pty.Winsize{Cols: 200, Rows: 50})
	s.check(err)
	if err == nil {
		s.terminal = terminal
		go s.drain()
		s.await()
	}
}

func (s *session) add(count int, pane []string) {
	for range count {
		if s.err == nil {
			s.check(s.command(s.mux.add(untagged(pane))).Run())
		}
	}
}

// press types keys and waits until mark is drawn.
func (s *session) press(keys, mark string) {
	s.awaited.Store(&mark)
	_, err := s.terminal.WriteString(keys)
	s.check(err)
	s.await()
}

func (s *session) await() {
	if s.err != nil {
		return
	}
	select {
	case <-s.seen:
	case <-time.After(stepTimeout):
		s.check(errors.New("the pane's output never reached the terminal"))
	}
}

// drain reads the terminal as fast as it can, and says what kind it is when asked.
func (s *session) drain() {
	const overlap = 3 // Nothing that is looked for may be lost between two reads.
	buffer := make([]byte, 64<<10)
	for {
		n, err := s.terminal.Read(buffer[overlap:])
		if err != nil {
			return
		}
		if mark := s.awaited.Load(); mark != nil && bytes.Contains(buffer[:overlap+n], []byte(*mark)) {
			s.awaited.Store(nil)
			s.seen <- struct{}{}
		}
		if bytes.Contains(buffer[1:overlap+n], []byte("\x1b[c")) {
			_, _ = s.terminal.WriteString("\x1b[?62;22c")
		}
		copy(buffer, buffer[n:n+overlap])
	}
}

func (s *session) until(what string, holds func() bool) {
	deadline := time.Now().Add(stepTimeout)
	for s.err == nil && !holds() {
		time.Sleep(pollInterval)
		if time.Now().After(deadline) {
			s.check(errors.New("out of time waiting for " + what))
		}
	}
}

// waitUntilIdle waits until the multiplexer uses less than 2% of a core.
func (s *session) waitUntilIdle() {
	s.until("the multiplexer to rest", func() bool {
		before := s.cpu()
		time.Sleep(idleCheckTime)
		return s.cpu()-before < maxIdleCPU
	})
}

// processes lists the multiplexer's own.
func (s *session) processes() (pids []int) {
	entries, err := os.ReadDir("/proc")
	s.check(err)
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && strings.Contains(procFile(pid, "environ"), tagName+"="+s.dir+"\x00") {
			pids = append(pids, pid)
		}
	}
	return pids
}

func (s *session) cpu() time.Duration { return usage.CPU(s.processes()...) }

func (s *session) megabytes() float64 { return usage.Megabytes(s.processes()...) }

// procFile is empty for a process that is gone or another user's.
func procFile(pid int, name string) string {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	return string(data)
}
