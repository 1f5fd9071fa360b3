package hosts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// StdioCommand is the command that serves the protocol on its standard streams.
const StdioCommand = "stdio"

const (
	greetingLimit = 20 * time.Second
	lastWordsMax  = 4096
	exitNotFound  = 127
)

// sshOptions come after the user's arguments, and ssh takes the first value of
// each. Nobody can answer a prompt, a dead link must be noticed, and no port is
// forwarded that would let the host reach this machine.
var sshOptions = []string{
	"-T", "-o", "BatchMode=yes", "-o", "ConnectTimeout=10", "-o", "ServerAliveInterval=5", "-o", "ServerAliveCountMax=2",
	"-o", "ClearAllForwardings=yes", "-o", "RemoteCommand=none",
}

// Far is a connection to the server on another machine.
type Far struct {
	*rpc.Conn
	Version string

	name   string
	host   config.Host
	ssh    *exec.Cmd
	stderr *tail
}

// Dial runs ssh and waits for the greeting. Its error says how to mend what failed.
func Dial(ctx context.Context, dirs home.Dirs, name string, host config.Host) (*Far, error) {
	args := slices.Concat(host.SSHArgs, sshOptions, []string{"--", host.SSH, cmp.Or(host.Command, "hailmux") + " " + StdioCommand})
	far := &Far{name: name, host: host, ssh: exec.CommandContext(ctx, "ssh", args...), stderr: &tail{}}
	far.ssh.Stderr, far.ssh.WaitDelay = far.stderr, 200*time.Millisecond
	far.ssh.Cancel = func() error { return far.ssh.Process.Signal(syscall.SIGTERM) }
	far.ssh.Env = os.Environ()
	if _, err := os.Stat(dirs.SSHAgent()); err == nil {
		far.ssh.Env = append(far.ssh.Env, "SSH_AUTH_SOCK="+dirs.SSHAgent())
	}
	in, errIn := far.ssh.StdinPipe()
	out, errOut := far.ssh.StdoutPipe()
	if err := errors.Join(errIn, errOut, far.ssh.Start()); err != nil {
		return nil, api.Errorf(api.CodeHostDown, "cannot run ssh (%v); install OpenSSH's client", err)
	}
	far.Conn = rpc.NewLimitedConn(pipes{out, in}, maxLine)
	greeting, cancel := context.WithTimeout(ctx, greetingLimit)
	defer cancel()
	hello, err := far.Hello(greeting)
	if err != nil {
		return nil, far.Finish(err)
	}
	far.Version = plain.Fit(hello.Version, 80)
	return far, nil
}

// Finish ends ssh, and turns the error that ended its use into one with a remedy.
func (f *Far) Finish(cause error) error {
	_ = f.Close()
	impatience := time.AfterFunc(500*time.Millisecond, func() { _ = f.ssh.Process.Kill() })
	defer impatience.Stop()
	_ = f.ssh.Wait()
	return api.Errorf(api.CodeHostDown, "%s", explain(f.name, f.host, f.stderr.String(), f.ssh.ProcessState.ExitCode(), cause))
}

func explain(name string, host config.Host, stderr string, exitCode int, cause error) string {
	lines := strings.Split(strings.TrimSpace(stderr), "\n")
	said, try := plain.Fit(lines[len(lines)-1], 200), "`ssh "+host.SSH+"`"
	switch {
	case strings.Contains(stderr, "IDENTIFICATION HAS CHANGED"):
		return fmt.Sprintf("its host key has changed; run %s to see the warning, and go on only if you know why", try)
	case strings.Contains(stderr, "Host key verification failed"):
		return fmt.Sprintf("its host key is not known; run %s once and check the key", try)
	case strings.Contains(stderr, "Permission denied (") || strings.Contains(stderr, "Too many authentication failures"):
		return fmt.Sprintf("the login failed (%s); %s must work without a prompt, so load a key with ssh-add", said, try)
	case exitCode == exitNotFound:
		return fmt.Sprintf("hailmux is not on its PATH; install it there, or give its path as command under [hosts.%s]", name)
	case strings.Contains(stderr, "unknown command"), api.CodeOf(cause) == api.CodeUnknownCall:
		return "its hailmux is older than this one; update it and run `hailmux server restart` there"
	case errors.Is(cause, context.DeadlineExceeded):
		return fmt.Sprintf("it did not answer within %s; try %s", greetingLimit, try)
	case said == "" && api.CodeOf(cause) == api.CodeFailed:
		said = plain.Fit(cause.Error(), 200)
	}
	return fmt.Sprintf("%s; if it does not come back, try %s", cmp.Or(strings.TrimSuffix(said, "."), "the link dropped"), try)
}

type pipes struct {
	io.ReadCloser
	in io.WriteCloser
}

func (p pipes) Write(data []byte) (int, error) { return p.in.Write(data) }

func (p pipes) Close() error { return errors.Join(p.in.Close(), p.ReadCloser.Close()) }

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	kept []byte
}

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = append(t.kept, data...)
	t.kept = t.kept[max(0, len(t.kept)-lastWordsMax):]
	return len(data), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.kept)
}
