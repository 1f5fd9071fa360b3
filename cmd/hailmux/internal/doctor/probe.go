package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/hailmux/hailmux/internal/rpc"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/hookinstall"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/internal/text/plain"
)

const (
	programLimit = time.Minute
	testPayload  = `{"hook_event_name":"SessionStart","session_id":"doctor"}`
)

var (
	errArrived    = errors.New("a hook arrived")
	errAskedModel = errors.New("it went straight to its model")
	errSlow       = fmt.Errorf("nothing came within %s", programLimit)
)

// probe stands in for a pane and its server, in a temporary folder that is also the agent's home.
type probe struct {
	adapter           *agent.Agent
	agentPath, binary string

	dirs     home.Dirs
	listener *net.UnixListener
	hooks    chan api.HookParams
}

func newProbe(a *agent.Agent, agentPath, binary string) (*probe, error) {
	dir, err := os.MkdirTemp("", "hailmux-doctor-")
	if err != nil {
		return nil, err
	}
	p := &probe{adapter: a, agentPath: agentPath, binary: binary, dirs: home.Dirs{State: dir}, hooks: make(chan api.HookParams, 1)}
	err = errors.Join(home.MakePrivate(filepath.Dir(p.dirs.Socket())), home.MakePrivate(p.agentHome()),
		home.MakePrivate(filepath.Dir(p.dirs.Binary())), os.Symlink(binary, p.dirs.Binary()))
	if err == nil {
		p.listener, err = net.ListenUnix("unix", &net.UnixAddr{Name: p.dirs.Socket()})
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	go p.serve()
	return p, nil
}

func (p *probe) close() {
	_ = p.listener.Close()
	_ = os.RemoveAll(p.dirs.State)
}

func (p *probe) serve() {
	var mux api.Mux
	api.Hook.Handle(&mux, func(_ context.Context, hook api.HookParams) (api.Nothing, error) {
		select {
		case p.hooks <- hook:
		default: // the first is proof enough
		}
		return api.Nothing{}, nil
	})
	for server := (&rpc.Server{Calls: &mux}); ; {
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
	return agent.SetEnv(env, p.adapter.HomeVar + "=" + p.agentHome())
}

// paneEnv holds none of the user's keys, so nothing can be spent.
func (p *probe) paneEnv() []string {
	dir := p.dirs.State
	return p.ownHome([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "TMPDIR=" + dir, home.EnvPane + "=doctor"})
}

// run runs a program, and ends whatever it started.
func (p *probe) run(ctx context.Context, argv, env []string, input string) (output string, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, programLimit, errSlow)
	defer cancel()
	var written strings.Builder
	mark := home.EnvState + "=" + p.dirs.State
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = p.dirs.State, slices.Concat(env, []string{mark}), &syscall.SysProcAttr{Setsid: true}
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = strings.NewReader(input), &written, &written, 100*time.Millisecond
	if err := cmd.Start(); err != nil {
		return "", err
	}
	leader, _ := proc.Lookup(cmd.Process.Pid)
	if err = cmd.Wait(); errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	proc.End(true, proc.Tree{Root: leader.ID, Mark: mark})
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
		if hook.Payload == testPayload && hook.Agent == p.adapter.Name {
			return nil
		}
	case <-time.After(serverLimit):
	}
	return errors.New("its payload did not arrive")
}

// launch starts the agent with a pane's wiring, and ends it at its first hook.
// ran is set if it got far enough to have fired one.
func (p *probe) launch(ctx context.Context) (event string, ran bool, err error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	url, err := absentModel(ctx, func() { stop(errAskedModel) })
	if err != nil {
		return "", false, err
	}
	plan, env, err := p.plan(ctx, url)
	if err != nil {
		return "", false, err
	}
	first := make(chan api.HookParams, 1)
	go func() {
		defer close(first)
		select {
		case hook := <-p.hooks:
			first <- hook
			stop(errArrived)
		case <-ctx.Done():
			if len(p.hooks) > 0 {
				first <- <-p.hooks
			}
		}
	}()
	output, err := p.run(ctx, plan.Argv, plan.Environ(env), "")
	stop(nil)
	if hook, arrived := <-first; arrived {
		_, err := p.adapter.ReadHook([]byte(hook.Payload))
		return gjson.Get(hook.Payload, "hook_event_name").String(), true, err
	}
	if errors.Is(err, errAskedModel) {
		return "", true, err
	}
	return "", err == nil, errors.New(lastWords(output, err))
}

// plan wires the agent as a pane's would be, with installed hooks too if the user has them.
func (p *probe) plan(ctx context.Context, url string) (agent.Plan, []string, error) {
	args, env := p.adapter.Settings.Probe(url)
	env = slices.Concat(p.paneEnv(), env, []string{"HTTPS_PROXY=" + url, "NO_PROXY=127.0.0.1"})
	if theirs, err := hookinstall.Read(p.adapter, os.Environ()); err == nil && theirs.State() == hookinstall.Installed {
		if trial, err := hookinstall.Read(p.adapter, env); err == nil {
			_, _ = trial.Install() // without them the trial can only be stricter
		}
	}
	launch := agent.Launch{Command: []string{p.agentPath}, Args: args, Env: env, Cwd: p.dirs.State, Binary: p.binary, Dir: p.dirs.Wiring()}
	rehearsal, cancel := context.WithTimeout(ctx, programLimit)
	defer cancel()
	launch.Without = agent.Rehearse(rehearsal, p.adapter, launch)
	plan, err := agent.Prepare(p.adapter, launch)
	return plan, env, err
}

// absentModel is where the agent's model and proxy would be. It answers
// nobody, so that nothing leaves this machine, and tells when a model is asked.
func absentModel(ctx context.Context, asked func()) (url string, err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer conn.Close()
				if method, _ := io.ReadAll(io.LimitReader(conn, 4)); string(method) == "POST" {
					time.AfterFunc(serverLimit, asked) // a hook may be running beside the request
					<-ctx.Done()
				}
			}()
		}
	}()
	return "http://" + listener.Addr().String(), nil
}

// lastWords explains how a program ended.
func lastWords(output string, err error) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	if said := plain.Fit(lines[len(lines)-1], 160); said != "" && !errors.Is(err, errSlow) {
		return said
	}
	return cmp.Or(err, errors.New("it ended without a word")).Error()
}
