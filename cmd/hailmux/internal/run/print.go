package run

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/atomicfile"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/internal/text/textfile"
)

const (
	maxSchema = 100 << 10 // some agents take it as one argument
	maxLine   = 64 << 20
	keepFiles = 7 * 24 * time.Hour
	markVar   = "HAILMUX_RUN"
)

// printRun is a turn in an agent's non-interactive mode.
type printRun struct {
	*runner
	adapter *agent.Agent
	dir     string // for its files
	a       *attempt
	end     *agent.PrintResult // the last one
	final   string             // the last answer
}

func (r *runner) inPrintMode(ctx context.Context, spec api.Spec, a *attempt) (err error) {
	p := &printRun{runner: r, a: a}
	if p.dir, err = newRunFolder(filepath.Join(r.dirs.State, "runs")); err != nil {
		return err
	}
	defer func() {
		if _ = os.RemoveAll(p.path("wiring")); r.Spec.Ephemeral || a.Envelope == nil {
			_ = os.RemoveAll(p.dir)
		}
	}()
	cmd, err := p.command(ctx, spec)
	if err != nil {
		return err
	}
	if err := p.execute(ctx, cmd); err != nil {
		return err
	}
	o := &a.Outcome
	o.Cleanup, o.Response = tornDown, api.NullString(r.report.response())
	if o.SessionID != "" && spec.Resume == "" {
		_, _ = r.history.MarkScripted(context.WithoutCancel(ctx), api.SessionRef{Agent: string(o.Agent), ID: string(o.SessionID)})
	}
	err = cmp.Or(context.Cause(ctx), p.judge(cmd.ProcessState))
	a.rejected = spec.Resume != "" && err != nil && !a.began && ctx.Err() == nil
	a.Envelope = p.describe(cmd.ProcessState)
	return err
}

func (p *printRun) path(name string) string { return filepath.Join(p.dir, name) }

// newRunFolder also clears away the folders of old runs.
func newRunFolder(parent string) (string, error) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepFiles {
			_ = os.RemoveAll(filepath.Join(parent, entry.Name()))
		}
	}
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, time.Now().Format("20060102-150405-"))
}

func (p *printRun) command(ctx context.Context, spec api.Spec) (cmd *exec.Cmd, err error) {
	mode := agent.Print{Trust: spec.Trust}
	if p.Schema != "" {
		if mode.Schema, err = readSchema(p.Schema); err != nil {
			return nil, err
		}
		mode.SchemaFile = p.path("schema.json")
		if err := atomicfile.WriteUnsynced(mode.SchemaFile, []byte(mode.Schema)); err != nil {
			return nil, err
		}
	}
	if spec.Cwd, err = launch.Folder(spec.Cwd, ""); err == nil && spec.Worktree != "" {
		spec.Cwd, err = launch.Worktree(ctx, p.dirs, p.settings, spec)
	}
	if err != nil {
		return nil, err
	}
	spec.Env = agent.SetEnv(launch.Anonymous(p.Agents, spec.Env), "PWD="+spec.Cwd, markVar+"="+p.dir)
	adapter, how, err := launch.Describe(p.settings, spec)
	if err != nil {
		return nil, err
	}
	p.adapter, p.a.Outcome.Agent, how.Dir = adapter, api.NullString(adapter.Name), p.path("wiring")
	if how, err = adapter.Print(how, mode); err != nil {
		return nil, err
	}
	plan, err := launch.Prepare(adapter, how)
	if err != nil {
		return nil, err
	}
	for _, warning := range plan.Warnings {
		p.report.warn(warning)
	}
	cmd = exec.CommandContext(context.WithoutCancel(ctx), plan.Argv[0], plan.Argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdin = spec.Cwd, plan.Environ(how.Env), strings.NewReader(spec.Prompt)
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setsid: true}, time.Second
	return cmd, nil
}

func readSchema(path string) (string, error) {
	data, err := textfile.Read(path)
	if err != nil {
		return "", api.Errorf(api.CodeUsage, "cannot read the schema: %v", err)
	}
	var schema bytes.Buffer
	if err := json.Compact(&schema, data); err != nil {
		return "", api.Errorf(api.CodeUsage, "%s is not JSON: %v", path, err)
	}
	if schema.Len() > maxSchema {
		return "", api.Errorf(api.CodeUsage, "a schema may be at most %d KiB", maxSchema>>10)
	}
	return schema.String(), nil
}

// start starts the agent, and returns its standard output.
func (p *printRun) start(cmd *exec.Cmd) (*os.File, error) {
	stderr, err := os.OpenFile(p.path(stderrFile), os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, err
	}
	defer stderr.Close()
	pipe, sink, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer sink.Close()
	cmd.Stdout, cmd.Stderr = sink, stderr
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, pipe.Close())
	}
	return pipe, nil
}

// execute returns when the agent and all that it started are gone.
func (p *printRun) execute(ctx context.Context, cmd *exec.Cmd) error {
	output, err := os.OpenFile(p.path(outputFile), os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer output.Close()
	pipe, err := p.start(cmd)
	if err != nil {
		return err
	}
	defer pipe.Close()
	info, _ := proc.Lookup(cmd.Process.Pid)
	tree := proc.Tree{Root: info.ID, Mark: markVar + "=" + p.dir}
	defer startWatchdog(charge{Tree: tree})()
	defer killWhenImpatient(p.patience, info.PID)()
	defer context.AfterFunc(ctx, func() { proc.End(false, tree) })()
	p.report.status(string(api.StateWorking))
	p.progressed()
	lines := &agentOutput{pipe: pipe}
	var ending sync.WaitGroup
	defer ending.Wait()
	ending.Go(func() {
		_ = cmd.Wait() // the exit code alone proves nothing; judge weighs it
		proc.End(false, tree)
		lines.end()
	})
	if err := p.read(io.TeeReader(lines, output)); err != nil {
		p.abort(fmt.Errorf("cannot take the agent's output (%w); see %s", err, p.path(outputFile)))
	}
	return nil
}

// agentOutput gives all that an agent wrote, however late it is read, and does
// not wait for a daemon that has kept the pipe open.
type agentOutput struct {
	pipe  *os.File
	ended atomic.Bool
}

func (o *agentOutput) end() {
	o.ended.Store(true)
	_ = o.pipe.SetReadDeadline(time.Now().Add(time.Second))
}

func (o *agentOutput) Read(data []byte) (int, error) {
	if o.ended.Load() {
		o.end()
	}
	n, err := o.pipe.Read(data)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = io.EOF
	}
	return n, err
}

func (p *printRun) read(output io.Reader) error {
	o := &p.a.Outcome
	o.PermissionDenials = []agent.Denial{}
	lines := bufio.NewScanner(output)
	for lines.Buffer(nil, maxLine); lines.Scan(); {
		p.progressed()
		if !json.Valid(lines.Bytes()) {
			continue
		}
		printed := p.adapter.ReadPrinted(lines.Text())
		for _, message := range printed.Messages {
			if p.report.message(message); message.Kind == agent.MessageAnswer {
				p.final = message.Text
			}
		}
		o.SessionID, p.end = cmp.Or(o.SessionID, api.NullString(printed.Session)), cmp.Or(printed.End, p.end)
		o.PermissionDenials = append(o.PermissionDenials, printed.Denials...)
		// A refusal to resume is at most a bare result; any other word from the session may be the turn.
		p.a.began = p.a.began || printed.Session != "" && printed.End == nil
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("a line is over %d MiB", maxLine>>20)
	}
	return lines.Err()
}

func (p *printRun) judge(exit *os.ProcessState) error {
	o := &p.a.Outcome
	switch end := p.end; {
	case end == nil:
		said, _ := os.ReadFile(p.path(stderrFile))
		text := cmp.Or(plain.Line(string(said[max(0, len(said)-400):])), "it said nothing")
		if failure := agent.NewFailure(text); failure.Kind != api.FailureOther {
			return failureError(failure)
		}
		return api.Errorf(codeExited, "%s ended without a result (%s): %s", p.adapter.Label, exit, text)
	case end.Failed:
		return failureError(agent.NewFailure(cmp.Or(strings.Join(end.Errors, "; "), end.Subtype)))
	case !exit.Success():
		return api.Errorf(codeExited, "%s gave a result, but ended with %s", p.adapter.Label, exit)
	}
	o.Response = cmp.Or(o.Response, api.NullString(p.end.Text))
	if p.Schema == "" {
		return nil
	}
	structured := []byte(cmp.Or(string(p.end.Structured), p.end.Text, p.final))
	if !json.Valid(structured) {
		return api.Errorf(codeAgentError, "%s gave no JSON for the schema", p.adapter.Label)
	}
	o.StructuredOutput = structured
	return atomicfile.WriteUnsynced(p.path(structuredFile), structured)
}
