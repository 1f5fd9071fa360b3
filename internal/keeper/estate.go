package keeper

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strconv"
	"syscall"

	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

// The hidden commands that run the two roles.
const (
	KeeperCommand = "keeper"
	ServerCommand = "serve"
)

const estateVar = "HAILMUX_ESTATE"

// estate is what one process leaves to the next: descriptors, by their numbers
// in the heir, and what it needs to know about them.
type estate struct {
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

func (e *estate) descriptors() []*int {
	fds := []*int{&e.Lock, &e.Listener}
	if e.Link != 0 {
		fds = append(fds, &e.Link)
	}
	for i := range e.Children {
		fds = append(fds, &e.Children[i].Master)
	}
	return fds
}

func (e *estate) environ() []string {
	data, _ := json.Marshal(e)
	env := append(os.Environ(), estateVar+"="+string(data))
	// The heir runs in another folder, where a relative home would be another home.
	if i := slices.Index(env, home.EnvHome+"="+os.Getenv(home.EnvHome)); i >= 0 && os.Getenv(home.EnvHome) != "" {
		env[i] = home.EnvHome + "=" + e.Dirs.Config
	}
	return env
}

// bequeath starts a role of binary, in a session of its own, as the heir to e.
func (e estate) bequeath(binary, role string) (pid int, err error) {
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return 0, err
	}
	defer null.Close()
	files := []uintptr{null.Fd(), null.Fd(), null.Fd()}
	if log, err := openLog(e.Dirs); err == nil {
		defer log.Close()
		files[2] = log.Fd()
	}
	e.Children = slices.Clone(e.Children)
	for _, fd := range e.descriptors() {
		files = append(files, uintptr(*fd))
		*fd = len(files) - 1
	}
	return syscall.ForkExec(binary, []string{"hailmux", role}, &syscall.ProcAttr{
		Dir: "/", Env: e.environ(), Files: files, Sys: &syscall.SysProcAttr{Setsid: true},
	})
}

func inherit() (estate, error) {
	var e estate
	if err := json.Unmarshal([]byte(os.Getenv(estateVar)), &e); err != nil {
		return e, errors.New("hailmux starts this role by itself; use `hailmux server start`")
	}
	for _, fd := range e.descriptors() {
		syscall.CloseOnExec(*fd)
	}
	logTo(e.Dirs)
	return e, os.Unsetenv(estateVar)
}

// withholdDescriptors keeps what this process inherited from its children. A
// keeper that held a script's pipe would keep that script waiting for ever.
func withholdDescriptors() {
	entries, _ := os.ReadDir("/dev/fd")
	for _, entry := range entries {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
}
