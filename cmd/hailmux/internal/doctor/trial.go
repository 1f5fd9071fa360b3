package doctor

import (
	"context"
	"errors"
	"io"
	"net"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/hookinstall"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

var errAskedModel = errors.New("it went straight to its model")

// tryAgent starts the agent with a pane's wiring, and ends it at its first
// hook. Ran is set if it got far enough to have fired one.
func (p *probe) tryAgent(ctx context.Context) (event string, ran bool, err error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	url, err := listenAsModel(ctx, func() { stop(errAskedModel) })
	if err != nil {
		return "", false, err
	}
	argv, env, err := p.wire(ctx, url)
	if err != nil {
		return "", false, err
	}

	var output string
	ended := make(chan error, 1)
	go func() {
		var err error
		output, err = p.run(ctx, argv, env, "")
		ended <- err
	}()
	select {
	case hook := <-p.hooks:
		stop(nil)
		<-ended
		return p.readHook(hook)
	case err = <-ended:
	}
	if len(p.hooks) > 0 {
		return p.readHook(<-p.hooks)
	}
	if errors.Is(err, errAskedModel) {
		return "", true, err
	}
	return "", err == nil, errors.New(lastWords(output, err))
}

func (p *probe) readHook(hook api.HookParams) (event string, ran bool, err error) {
	_, err = p.agent.ReadHook([]byte(hook.Payload))
	return gjson.Get(hook.Payload, "hook_event_name").String(), true, err
}

// wire returns the agent's command as a pane's would be, with installed hooks too if the user has them.
func (p *probe) wire(ctx context.Context, modelURL string) (argv, env []string, err error) {
	args, agentEnv := p.agent.Settings.Probe(modelURL)
	env = slices.Concat(p.paneEnv(), agentEnv, []string{"HTTPS_PROXY=" + modelURL, "NO_PROXY=127.0.0.1"})
	p.copyInstalledHooks(env)
	launch := agent.Launch{Command: []string{p.agentPath}, Args: args, Env: env, Cwd: p.dirs.State, Binary: p.binary, Dir: p.dirs.Wiring()}
	ctx, cancel := context.WithTimeout(ctx, programTimeout)
	defer cancel()
	launch.Without = agent.Rehearse(ctx, p.agent, launch)
	plan, err := agent.Prepare(p.agent, launch)
	if err != nil {
		return nil, nil, err
	}
	return plan.Argv, plan.Environ(env), nil
}

// copyInstalledHooks reports no failure, since without the hooks the trial can only be stricter.
func (p *probe) copyInstalledHooks(env []string) {
	if !hasInstalledHooks(p.agent) {
		return
	}
	if trial, err := hookinstall.Read(p.agent, env); err == nil {
		_, _ = trial.Install()
	}
}

// listenAsModel listens where the agent's model and proxy would be. It answers
// nobody, so that nothing leaves this machine, and tells when a model is asked.
func listenAsModel(ctx context.Context, asked func()) (url string, err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go holdRequest(ctx, conn, asked)
		}
	}()
	return "http://" + listener.Addr().String(), nil
}

// holdRequest keeps a request to the model open until ctx ends, and drops any other.
func holdRequest(ctx context.Context, conn net.Conn, asked func()) {
	defer conn.Close()
	method, _ := io.ReadAll(io.LimitReader(conn, int64(len("POST"))))
	if string(method) != "POST" {
		return
	}
	time.AfterFunc(hookArrivalTimeout, asked) // A hook may be running beside the request.
	<-ctx.Done()
}
