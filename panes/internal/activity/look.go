package activity

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/sys/clock"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

// No kernel says when a process begins to listen, so somebody has to look. The
// pauses between looks double from firstPause, and begin anew with each command.
// They end at lastPause, or as soon as every process sleeps. After that only
// output, or the end of a process, leads to a look.
const (
	firstPause = 250 * time.Millisecond
	lastPause  = 32 * time.Second
	// floodPause is the longest that output waits for a look.
	floodPause = 8 * time.Second

	maxPorts = 32
	// maxSleepers bounds the processes whose end is awaited, since each costs a descriptor.
	maxSleepers = 4
)

type schedule struct {
	dueAt     time.Time
	lookedAt  time.Time
	pause     time.Duration
	isLooking bool
	// isEmpty is set if the last look found a shell that has nothing but itself.
	isEmpty bool
	front   Front // as of the last output
	// efforts is what the last look found of each process.
	efforts map[proc.ID]uint64
}

func (s *schedule) restart(now time.Time) {
	s.pause = firstPause
	s.dueAt = now.Add(firstPause)
	s.isEmpty = false
	s.efforts = nil
}

func (s *schedule) deadline() time.Time {
	if s.isLooking {
		return time.Time{}
	}
	return s.dueAt
}

func (t *Tracker) stopLooking() {
	t.looks = schedule{isLooking: t.looks.isLooking}
	t.ports = nil
	t.commands++
}

// Front says who has a terminal.
type Front struct {
	// Group is the process group in front, or 0 if that is the one of the pane's own process.
	Group int
	// TakesPastes is set if pastes are bracketed, as they are at the prompt of a shell that has marks.
	TakesPastes bool
}

// NoteOutput plans a look, since a program that prints may have begun to listen.
func (t *Tracker) NoteOutput(front Front, now time.Time) {
	s := &t.looks
	if front != s.front {
		s.front = front
		s.restart(now)
	}
	if !s.isEmpty {
		s.dueAt = clock.Earliest(s.dueAt, s.lookedAt.Add(min(s.pause, floodPause)))
	}
}

// LookSoon plans a look, since something is known to have changed.
func (t *Tracker) LookSoon(now time.Time) {
	t.looks.dueAt = clock.Earliest(t.looks.dueAt, now.Add(firstPause))
}

// Look is one look at a pane's processes.
type Look struct {
	Front Front
	// Screen is called only to tell which of a command's arguments were typed.
	Screen func() string

	commands  int
	isShell   bool
	offspring []proc.ID
	efforts   map[proc.ID]uint64
	listeners []proc.Listener
	argv      []string // of the group in front
	dir       string
}

// TakeLook returns the look that is due, or nil. The caller sets its Front and Screen,
// runs it, and hands it to [Tracker.HasLooked].
func (t *Tracker) TakeLook(now time.Time) *Look {
	s := &t.looks
	if !clock.Due(s.deadline(), now) {
		return nil
	}
	s.dueAt = time.Time{}
	s.lookedAt = now
	s.isLooking = true
	return &Look{commands: t.commands, isShell: t.isShell}
}

// Run asks the kernel about a pane's process and all that it has started.
func (l *Look) Run(root proc.ID) {
	l.offspring = proc.Offspring(root.PID)
	processes := append([]proc.ID{root}, l.offspring...)
	l.efforts = map[proc.ID]uint64{}
	for _, id := range processes {
		l.efforts[id] = proc.Effort(id.PID)
	}
	if !l.isShell || len(l.offspring) > 0 {
		l.listeners = proc.Listeners(processes)
	}
	if !l.isShell || l.Front.Group == 0 {
		return
	}
	l.dir = proc.Cwd(root.PID)
	// Between its fork and its exec, a command still has the shell's arguments.
	if argv := proc.Args(l.Front.Group); !slices.Equal(argv, proc.Args(root.PID)) {
		l.argv = argv
	}
}

// SkipLook is in place of HasLooked, if the pane's process is gone or has become an agent.
func (t *Tracker) SkipLook() { t.looks.isLooking = false }

// HasLooked takes the result of a look. It returns the processes whose end,
// which may come without a word, calls for [Tracker.LookSoon].
func (t *Tracker) HasLooked(l *Look, now time.Time) (watched []proc.ID) {
	s := &t.looks
	s.isLooking = false
	if l.commands != t.commands { // The next is planned already, unless there is nothing to look at.
		return nil
	}
	t.ports = portsOf(l.listeners)
	s.pause = min(2*s.pause, 2*lastPause)
	if l.isShell {
		t.followFront(l, now)
	}
	s.isEmpty = len(l.offspring) == 0 && !t.Command.Running
	isAsleep := maps.Equal(l.efforts, s.efforts)
	s.efforts = l.efforts

	for _, listener := range l.listeners {
		watched = append(watched, listener.Process)
	}
	switch {
	case s.isEmpty || s.pause > lastPause:
	case isAsleep: // A server may be next in line, as in `sleep 5; serve`.
		watched = append(watched, l.offspring[max(0, len(l.offspring)-maxSleepers):]...)
	default:
		s.dueAt = clock.Earliest(s.dueAt, now.Add(s.pause))
	}
	return watched
}

func portsOf(listeners []proc.Listener) (ports []int) {
	for _, l := range listeners {
		ports = append(ports, l.Port)
	}
	slices.Sort(ports)
	ports = slices.Compact(ports)
	return ports[:min(len(ports), maxPorts)]
}

// followFront learns from a shell's processes what its marks do not say.
func (t *Tracker) followFront(l *Look, now time.Time) {
	c := &t.Command
	group := l.Front.Group
	// Just after its mark, a shell may still have the modes of its prompt.
	isAtPrompt := group == 0 && l.Front.TakesPastes && t.looks.lookedAt.Sub(c.Since) >= firstPause
	switch {
	case t.Marked && c.Running && isAtPrompt:
		// A prompt has come with no mark, as after `exec zsh`.
		t.Marked = false
		t.end(Ending{}, now)
	case t.Marked:
	case group == 0 && c.Running:
		t.end(Ending{}, now)
	case c.CutOff && !t.hasHadKeys: // Nobody has typed, so this belongs to the start-up files.
	case group != 0 && (group != c.Group || !c.Running):
		t.start(Command{Group: group, Dir: l.dir}, now)
	}
	if !c.Running || c.Text != "" || len(l.argv) == 0 {
		return
	}
	if c.Private {
		program, _, _ := strings.Cut(l.argv[0], " ") // A program may have made its whole title the first argument.
		c.Text, _ = shown(filepath.Base(program))
	} else {
		c.Text, _ = shown(asTyped(l.argv, l.Screen()))
	}
}
