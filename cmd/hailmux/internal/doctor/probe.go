package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/internal/text/plain"
)

const (
	// programTimeout is how long an agent or a hook command may run.
	programTimeout = time.Minute
	// hookArrivalTimeout is how long a hook's payload may take to arrive.
	hookArrivalTimeout = 5 * time.Second
	// openPipeGrace is how long a program's output is waited for after its exit.
	openPipeGrace = 100 * time.Millisecond

	testPayload = `{"hook_event_name":"SessionStart","session_id":"doctor"}`
)

var errSlow = fmt.Errorf("nothing came within %s", programTimeout)

// probe stands in for a pane and its server, in a temporary folder that is also the agent's home.
type probe struct {
	agent     *agent.Agent
	agentPath string
	binary    string // the hailmux that hooks run

	dirs     home.Dirs
	listener *net.UnixListener
	hooks    chan api.HookParams
}

func newProbe(a *agent.Agent, agentPath, binary string) (*probe, error) {
	dir, err := os.MkdirTemp("", "hailmux-doctor-")
	if err != nil {
		return nil, err
	}
	p := &probe{agent: a, agentPath: agentPath, binary: binary, dirs: home.Dirs{State: dir}, hooks: make(chan api.HookParams, 1)}
	if err := p.setUp(); err != nil {
		_ = os.RemoveAll(dir)
		return nil, err
	}
	go p.serve()
	return p, nil
}

func (p *probe) setUp() error {
	for _, dir := range []string{filepath.Dir(p.dirs.Socket()), filepath.Dir(p.dirs.Binary()), p.agentHome()} {
		if err := home.MakePrivate(dir); err != nil {
			return err
		}
	}
	if err := os.Symlink(p.binary, p.dirs.Binary()); err != nil {
		return err
	}
	var err error
	p.listener, err = net.ListenUnix("unix", &net.UnixAddr{Name: p.dirs.Socket()})
	return err
}

func (p *probe) close() {
	_ = p.listener.Close()
	_ = os.RemoveAll(p.dirs.State)
}

func (p *probe) serve() {
	var mux api.Mux
	api.Hook.Handle(&mux, func(_ context.Context, hook api.HookParams) (api.HookResult, error) {
		select {
		case p.hooks <- hook:
		default: // The first is proof enough.
		}
		return api.HookResult{}, nil
	})
	server := &rpc.Server{Calls: &mux}
	for {
		socket, err := p.listener.AcceptUnix()
		if err != nil {
			return
		}
		go server.Serve(context.Background(), socket)
	}
}

func (p *probe) agentHome() string { return filepath.Join(p.dirs.State, "agent") }

// ownHome points the agent away from the user's settings.
func (p *probe) ownHome(env []string) []string {
	return agent.SetEnv(env, p.agent.HomeVar+"="+p.agentHome())
}

// paneEnv holds none of the user's keys, so nothing can be spent.
func (p *probe) paneEnv() []string {
	dir := p.dirs.State
	return p.ownHome([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "TMPDIR=" + dir, home.EnvPane + "=doctor"})
}

// run runs a program, and ends whatever it started.
func (p *probe) run(ctx context.Context, argv, env []string, input string) (output string, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, programTimeout, errSlow)
	defer cancel()
	var written strings.Builder
	mark := home.EnvState + "=" + p.dirs.State
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir = p.dirs.State
	cmd.Env = append(slices.Clone(env), mark)
	cmd.Stdin = strings.NewReader(input)
	cmd.Stdout = &written
	cmd.Stderr = &written
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.WaitDelay = openPipeGrace
	if err := cmd.Start(); err != nil {
		return "", err
	}
	leader, _ := proc.Lookup(cmd.Process.Pid) // Without it, the mark still finds the processes.
	err = cmd.Wait()
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	proc.End(true, proc.Tree{Root: leader.ID, Mark: mark, Left: proc.LeftBy(leader.ID)})
	return written.String(), cmp.Or(context.Cause(ctx), err)
}

// fire runs a hook command as an agent would, and waits for its payload.
func (p *probe) fire(ctx context.Context, command string) error {
	output, err := p.run(ctx, []string{"/bin/sh", "-c", command}, p.paneEnv(), testPayload)
	if err != nil || output != "" {
		return errors.New(lastWords(output, err))
	}
	select {
	case hook := <-p.hooks:
		if hook.Payload == testPayload && hook.Agent == p.agent.Name {
			return nil
		}
	case <-time.After(hookArrivalTimeout):
	}
	return errors.New("its payload did not arrive")
}

// lastWords explains how a program ended.
func lastWords(output string, err error) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	said := plain.Fit(lines[len(lines)-1], 160)
	if said != "" && !errors.Is(err, errSlow) {
		return said
	}
	if err != nil {
		return err.Error()
	}
	return "it ended without a word"
}
