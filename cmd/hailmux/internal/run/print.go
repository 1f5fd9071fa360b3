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
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/imagefile"
	"github.com/hailmux/hailmux/internal/project"
	"github.com/hailmux/hailmux/internal/sys/atomicfile"
	"github.com/hailmux/hailmux/internal/sys/bounded"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/text/jsonfile"
	"github.com/hailmux/hailmux/internal/text/jsonshape"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/internal/text/textfile"
)

const (
	maxSchema = 100 << 10 // Some agents take it as one argument.
	maxLine   = 64 << 20
	// stderrExcerpt is how many bytes from the end of the agent's stderr explain a failure.
	stderrExcerpt = 400
	// runFolderLife is how long a run's files are kept.
	runFolderLife = 7 * 24 * time.Hour
	wiringFolder  = "wiring"
	imagesFolder  = "images"
)

// printRun is a turn in an agent's non-interactive mode.
type printRun struct {
	*runner
	agent   *agent.Agent
	dir     string // for its files
	attempt *attempt
	began   time.Time
	// undoWorktree is nil unless the run has asked for a worktree that needed no set-up.
	undoWorktree func()

	result     *agent.PrintResult // the last that the agent printed
	lastAnswer string
	remembered launch.Remembered // for the next run in its session
	agentEnv   []string
	killAgent  func()
}

func (r *runner) inPrintMode(ctx context.Context, spec api.Spec, a *attempt) error {
	dir, err := r.newFolder()
	if err != nil {
		return err
	}
	p := &printRun{runner: r, dir: dir, attempt: a, began: time.Now()}
	defer p.removeUnwantedFiles()
	cmd, err := p.command(ctx, spec)
	if err == nil {
		p.restoreNamedSessions(ctx, spec.Args)
		err = p.execute(ctx, cmd)
		p.withholdIfEphemeral() // Its subagents have ended by now.
	}
	if err != nil { // The agent has not started.
		if p.undoWorktree != nil {
			p.undoWorktree()
		}
		return err
	}

	o := &a.Outcome
	o.Cleanup = tornDown
	o.Response = api.NullString(r.report.response())
	if o.SessionID != "" && spec.Resume == "" {
		session := api.SessionRef{Agent: string(o.Agent), ID: string(o.SessionID)}
		_, _ = r.history.MarkScripted(context.WithoutCancel(ctx), session) // The turn stands without its mark.
	}
	p.remember(spec)
	err = p.failure(cmd.ProcessState)
	if err == nil {
		err = p.takeResult()
	}
	a.Envelope = p.describe(cmd.ProcessState)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	a.rejected = spec.Resume != "" && err != nil && !a.began && api.CodeOf(err) != api.CodeRefused
	return err
}

func (p *printRun) path(name string) string { return filepath.Join(p.dir, name) }

func (p *printRun) removeUnwantedFiles() {
	if p.Spec.Ephemeral || p.attempt.Envelope == nil {
		_ = os.RemoveAll(p.dir)
		return
	}
	_ = os.RemoveAll(p.path(wiringFolder))
	_ = os.RemoveAll(p.path(imagesFolder))
}

// restoreNamedSessions is for a session that the agent's own arguments resume.
func (p *printRun) restoreNamedSessions(ctx context.Context, args []string) {
	if err := p.history.Restore(ctx, p.agent.Name, "", args); err != nil {
		p.report.warn(err.Error())
	}
}

// withholdIfEphemeral keeps the session out of history, once its id is known.
func (p *printRun) withholdIfEphemeral() {
	session := string(p.attempt.Outcome.SessionID)
	if !p.Spec.Ephemeral || session == "" {
		return
	}
	if err := p.history.Withhold(p.graceful, p.agent.Name, session, p.began); err != nil {
		p.report.warnf("the session may be in history (%v); use `hailmux history forget %s`", err, session)
	}
}

func printFolders(dirs home.Dirs) string { return filepath.Join(dirs.State, "runs") }

// newFolder gives an ephemeral run a temporary one, which the system clears away if a power cut leaves it.
func (r *runner) newFolder() (string, error) {
	if r.Spec.Ephemeral {
		return os.MkdirTemp("", "hailmux-run-")
	}
	ClearOldFolders(r.dirs)
	if err := os.MkdirAll(printFolders(r.dirs), 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(printFolders(r.dirs), time.Now().Format("20060102-150405-"))
}

// ClearOldFolders removes the files of print runs whose time is up.
func ClearOldFolders(dirs home.Dirs) {
	entries, _ := os.ReadDir(printFolders(dirs))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > runFolderLife {
			_ = os.RemoveAll(filepath.Join(printFolders(dirs), entry.Name()))
		}
	}
}

// command settles the agent, and returns the command that runs the turn.
func (p *printRun) command(ctx context.Context, spec api.Spec) (*exec.Cmd, error) {
	mode, err := p.printMode(spec)
	if err != nil {
		return nil, err
	}
	if spec.Cwd, err = launch.Folder(spec.Cwd, ""); err != nil {
		return nil, err
	}
	if err := launch.CheckWorktree(spec); err != nil {
		return nil, err
	}
	limits, err := p.callersLimits(ctx, spec)
	if err != nil {
		return nil, err
	}
	if spec.Worktree != "" {
		if spec.Cwd, err = p.enterWorktree(ctx, spec); err != nil {
			return nil, err
		}
	}
	if spec, err = p.applySessionSettings(spec); err != nil {
		return nil, err
	}
	if limits != nil {
		spec = p.limit(spec, *limits)
	}
	spec.Env = agent.SetEnv(launch.Anonymous(p.settings.Agents, spec.Env), "PWD="+spec.Cwd, p.processMark())
	if spec.Env, err = project.WithPort(p.dirs, spec.Cwd, spec.Env); err != nil {
		p.report.warn(err.Error())
	}
	chosen, how, err := launch.Describe(p.settings, spec)
	if err != nil {
		return nil, err
	}
	p.agent = chosen
	p.attempt.Outcome.Agent = api.NullString(chosen.Name)
	how.Dir = p.path(wiringFolder)
	p.agentEnv = how.Env
	how.Print = &mode
	how.Last = p.remembered.Last
	if wrapper := p.remembered.Wrapper.Command; wrapper != nil {
		how.Command = wrapper
	}
	plan, err := launch.Prepare(chosen, how)
	if err != nil {
		return nil, err
	}
	for _, warning := range plan.Warnings {
		p.report.warn(warning)
	}
	if limits != nil {
		spec.Prompt = chosen.Keys.KeepInside(spec.Prompt, spec.Cwd)
	}
	input, err := chosen.PrintInput(spec.Prompt, mode)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(plan.Argv[0], plan.Argv[1:]...)
	cmd.Dir = spec.Cwd
	cmd.Env = plan.Environ(how.Env)
	cmd.Stdin = strings.NewReader(input)
	return cmd, nil
}

// printMode has the schema and the images both as they are and in files, since agents differ in which they take.
func (p *printRun) printMode(spec api.Spec) (agent.Print, error) {
	mode := agent.Print{Trust: spec.Trust}
	for i, image := range spec.Images {
		format, err := imagefile.Format(image)
		if err != nil {
			return mode, err
		}
		file := filepath.Join(p.path(imagesFolder), fmt.Sprintf("%d.%s", i+1, format))
		if err := atomicfile.WriteUnsynced(file, image.Data); err != nil {
			return mode, err
		}
		mode.Images = append(mode.Images, agent.PrintImage{File: file, MediaType: "image/" + format, Data: image.Data})
	}
	if p.Schema == "" {
		return mode, nil
	}
	schema, err := readSchema(p.Schema)
	if err != nil {
		return mode, err
	}
	mode.Schema = schema
	mode.SchemaFile = p.path("schema.json")
	return mode, atomicfile.WriteUnsynced(mode.SchemaFile, []byte(schema))
}

// maxSchemaFile leaves room for the white space, which is dropped.
const maxSchemaFile = 1 << 20

var errSchemaTooLarge = api.Errorf(api.CodeUsage, "a schema may be at most %d KiB, or %d MiB with its white space", maxSchema>>10, maxSchemaFile>>20)

func readSchema(path string) (string, error) {
	data, err := textfile.Read(path, maxSchemaFile)
	if errors.Is(err, textfile.ErrTooLarge) {
		return "", errSchemaTooLarge
	}
	if err != nil {
		return "", api.Errorf(api.CodeUsage, "cannot read the schema: %v", err)
	}
	if err := jsonfile.Check(data); err != nil {
		return "", api.Errorf(api.CodeUsage, "the schema %s is %v", path, err)
	}
	var schema bytes.Buffer
	if err := json.Compact(&schema, data); err != nil {
		return "", err
	}
	if schema.Len() > maxSchema {
		return "", errSchemaTooLarge
	}
	return schema.String(), nil
}

// read takes the agent's output line by line, and calls progressed after each.
func (p *printRun) read(output io.Reader, progressed func()) error {
	p.attempt.Outcome.PermissionDenials = []agent.Denial{}
	lines := bufio.NewScanner(output)
	lines.Buffer(nil, maxLine)
	for lines.Scan() {
		progressed()
		if err := jsonshape.Check(lines.Bytes()); err != nil {
			p.report.warn("skipped a line of the agent's output that is " + err.Error())
		} else if json.Valid(lines.Bytes()) {
			p.take(p.agent.ReadPrinted(lines.Text()))
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("a line is over %d MiB", maxLine>>20)
	}
	return lines.Err()
}

func (p *printRun) take(printed agent.Printed) {
	p.takeSettings(printed.Settings)
	for _, m := range printed.Messages {
		p.report.message(api.TurnMessage{Kind: m.Kind, Text: m.Text, Tool: m.Tool, CallID: m.CallID})
		if m.Kind == api.MessageAnswer {
			p.lastAnswer = m.Text
		}
	}
	o := &p.attempt.Outcome
	if o.SessionID == "" {
		o.SessionID = api.NullString(printed.Session)
		p.withholdIfEphemeral()
	}
	o.PermissionDenials = append(o.PermissionDenials, printed.Denials...)
	if printed.End != nil {
		p.result = printed.End
	} else if printed.Session != "" {
		// A refusal to resume is at most a bare result. Any other word from the session may be the turn.
		p.attempt.began = true
	}
}

// failure says why the turn failed, or returns nil. An exit code of 0 alone proves nothing.
func (p *printRun) failure(exit *os.ProcessState) error {
	switch {
	case p.lastAnswer == "" && agent.WasBlocked(p.path(wiringFolder)):
		return p.errBypass()
	case p.result == nil:
		stderr, _ := bounded.Tail(p.path(stderrFile), stderrExcerpt)
		text := cmp.Or(plain.Line(string(stderr)), "it said nothing")
		if failure := agent.NewFailure(text); failure.Kind != api.FailureOther {
			return failureError(failure)
		}
		return api.Errorf(codeExited, "%s ended without a result (%s): %s", p.agent.Label, exit, text)
	case p.result.Failed:
		text := cmp.Or(strings.Join(p.result.Errors, "; "), p.result.Subtype)
		return failureError(agent.NewFailure(text))
	case !exit.Success():
		return api.Errorf(codeExited, "%s gave a result, but ended with %s", p.agent.Label, exit)
	}
	return nil
}

// takeResult puts a good result into the outcome. It fails if a schema got no JSON.
func (p *printRun) takeResult() error {
	o := &p.attempt.Outcome
	o.Response = cmp.Or(o.Response, api.NullString(p.result.Text))
	if p.Schema == "" {
		return nil
	}
	structured := []byte(cmp.Or(string(p.result.Structured), p.result.Text, p.lastAnswer))
	if jsonshape.Check(structured) != nil || !json.Valid(structured) {
		return api.Errorf(codeAgentError, "%s gave no JSON for the schema", p.agent.Label)
	}
	o.StructuredOutput = structured
	return atomicfile.WriteUnsynced(p.path(structuredFile), structured)
}
