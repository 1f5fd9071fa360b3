package keeper

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"syscall"

	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

// The hidden commands that run the two roles.
const (
	KeeperCommand = "keeper"
	ServerCommand = "serve"
)

// handoverVar is the environment variable that holds the handover, as JSON.
const handoverVar = "HAILMUX_ESTATE"

// handover is what a process passes to the one that it starts: descriptors, by
// their numbers in the child, and what it needs to know about them.
type handover struct {
	Dirs     home.Dirs `json:"dirs"`
	Lock     int       `json:"lock"`
	Listener int       `json:"listener"`
	Link     int       `json:"link,omitempty"` // to the keeper
	Children []Child   `json:"children,omitempty"`
	// Warm is set if a server has run since the socket was made.
	Warm   bool   `json:"warm,omitempty"`
	Notice string `json:"notice,omitempty"`
}

// Child is a pane's process.
type Child struct {
	Pane   string  `json:"pane"`
	ID     proc.ID `json:"id"`
	Master int     `json:"master"`
	Exited bool    `json:"exited,omitempty"`
	// Code is nil if the process outlived the keeper that started it.
	Code *int `json:"code,omitempty"`
}

// descriptors returns pointers, so that spawn can renumber them.
func (h *handover) descriptors() []*int {
	fds := []*int{&h.Lock, &h.Listener}
	if h.Link != 0 {
		fds = append(fds, &h.Link)
	}
	for i := range h.Children {
		fds = append(fds, &h.Children[i].Master)
	}
	return fds
}

func (h *handover) environ() []string {
	env := os.Environ()
	if dir := os.Getenv(home.EnvHome); dir != "" {
		// The child runs in another folder, where a relative home would be another home.
		env[slices.Index(env, home.EnvHome+"="+dir)] = home.EnvHome + "=" + h.Dirs.Config
	}
	data, _ := json.Marshal(h) // It holds only strings and numbers.
	return append(env, handoverVar+"="+string(data))
}

// spawn starts a role of binary in a session of its own, and hands h over to it.
// Through, if given, is a command that becomes the one that is appended to it.
func (h handover) spawn(binary, role string, through ...string) (pid int, err error) {
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return 0, err
	}
	defer null.Close()
	files := []uintptr{null.Fd(), null.Fd(), null.Fd()}
	if log, err := openLog(h.Dirs); err == nil {
		defer log.Close()
		files[syscall.Stderr] = log.Fd()
	}
	h.Children = slices.Clone(h.Children) // The caller keeps its own numbers.
	for _, fd := range h.descriptors() {
		files = append(files, uintptr(*fd))
		*fd = len(files) - 1
	}
	path := binary
	argv := []string{"hailmux", role}
	if len(through) > 0 {
		path = through[0]
		argv = slices.Concat(through, []string{binary, role})
	}
	return syscall.ForkExec(path, argv, &syscall.ProcAttr{
		Dir: "/", Env: h.environ(), Files: files, Sys: &syscall.SysProcAttr{Setsid: true},
	})
}

// readHandover takes what the parent passed, and keeps it from this process's own children.
func readHandover() (handover, error) {
	var h handover
	if err := json.Unmarshal([]byte(os.Getenv(handoverVar)), &h); err != nil {
		return h, errors.New("hailmux starts this role by itself; use `hailmux server start`")
	}
	for _, fd := range h.descriptors() {
		syscall.CloseOnExec(*fd)
	}
	logTo(h.Dirs)
	return h, os.Unsetenv(handoverVar)
}
