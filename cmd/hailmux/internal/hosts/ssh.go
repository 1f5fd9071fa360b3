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
	// greetingTimeout is how long ssh, the login and the server's start may take together.
	greetingTimeout = 20 * time.Second
	// sshExitTimeout is how long ssh may take to exit by itself once its streams are closed.
	sshExitTimeout = 500 * time.Millisecond
	// openPipeGrace is how long ssh's stderr is waited for after its exit. A
	// proxy command may keep it open.
	openPipeGrace = 200 * time.Millisecond

	// maxStderr is how many bytes from the end of ssh's stderr are kept.
	maxStderr = 4096
	// exitNotFound is what a shell returns for a command that is not installed.
	exitNotFound = 127
)

// sshOptions come after the user's arguments, and ssh takes the first value of
// each. Nobody can answer a prompt, a dead link must be noticed, and no port is
// forwarded that would let the host reach this machine. The connection is shared
// with nobody: as its master we would end the user's sessions with ours, and on
// theirs we could not tell when it goes silent.
var sshOptions = []string{
	"-T", "-o", "BatchMode=yes", "-o", "ConnectTimeout=10", "-o", "ServerAliveInterval=5", "-o", "ServerAliveCountMax=2",
	"-o", "ClearAllForwardings=yes", "-o", "RemoteCommand=none", "-o", "ControlMaster=no", "-o", "ControlPath=none",
}

// Remote is a connection to the server on another machine.
type Remote struct {
	*rpc.Conn
	Version string

	name   string
	host   config.Host
	ssh    *exec.Cmd
	stderr tail
}

// Dial runs ssh and waits for the greeting. Its error says how to mend what failed.
func Dial(ctx context.Context, dirs home.Dirs, name string, host config.Host) (*Remote, error) {
	r := &Remote{name: name, host: host, ssh: sshCommand(ctx, dirs, host)}
	if err := r.start(); err != nil {
		return nil, api.Errorf(api.CodeHostDown, "cannot run ssh (%v); install OpenSSH's client", err)
	}
	greeting, cancel := context.WithTimeout(ctx, greetingTimeout)
	defer cancel()
	hello, err := r.Hello(greeting)
	if err != nil {
		r.Disconnect()
		return nil, r.failure(err)
	}
	r.Version = plain.Fit(hello.Version, 80)
	return r, nil
}

func sshCommand(ctx context.Context, dirs home.Dirs, host config.Host) *exec.Cmd {
	remoteCommand := cmp.Or(host.Command, "hailmux") + " " + StdioCommand
	args := slices.Concat(host.SSHArgs, sshOptions, []string{"--", host.SSH, remoteCommand})
	ssh := exec.CommandContext(ctx, "ssh", args...)
	ssh.Cancel = func() error { return ssh.Process.Signal(syscall.SIGTERM) }
	ssh.WaitDelay = openPipeGrace
	ssh.Env = append(os.Environ(), jumpEnv(dirs)...)
	// The ssh-agent that the server was started with may be long gone.
	if _, err := os.Stat(dirs.SSHAgent()); err == nil {
		ssh.Env = append(ssh.Env, "SSH_AUTH_SOCK="+dirs.SSHAgent())
	}
	return ssh
}

func (r *Remote) start() error {
	r.ssh.Stderr = &r.stderr
	in, err := r.ssh.StdinPipe()
	if err != nil {
		return err
	}
	out, err := r.ssh.StdoutPipe()
	if err != nil {
		return err
	}
	if err := r.ssh.Start(); err != nil {
		return err
	}
	r.Conn = rpc.NewLimitedConn(pipes{ReadCloser: out, in: in}, maxLine)
	return nil
}

// Disconnect ends the connection, and returns when ssh has exited.
func (r *Remote) Disconnect() {
	_ = r.Close()
	kill := time.AfterFunc(sshExitTimeout, func() { _ = r.ssh.Process.Kill() })
	defer kill.Stop()
	_ = r.ssh.Wait()
}

// failure turns the error that ended the connection's use into one with a remedy. It follows Disconnect.
func (r *Remote) failure(cause error) error {
	return api.Errorf(api.CodeHostDown, "%s", explain(r.name, r.host, r.stderr.String(), r.ssh.ProcessState.ExitCode(), cause))
}

func explain(name string, host config.Host, stderr string, exitCode int, cause error) string {
	lines := strings.Split(strings.TrimSpace(stderr), "\n")
	said := plain.Fit(lines[len(lines)-1], 200)
	try := "`ssh " + host.SSH + "`"
	switch {
	case strings.Contains(stderr, "IDENTIFICATION HAS CHANGED"):
		return fmt.Sprintf("its host key has changed; run %s to see the warning, and go on only if you know why", try)
	case strings.Contains(stderr, "Host key verification failed"):
		return fmt.Sprintf("its host key is not known; run %s once and check the key", try)
	case strings.Contains(stderr, "Permission denied (") || strings.Contains(stderr, "Too many authentication failures"):
		return fmt.Sprintf("the login failed (%s); %s must work without a prompt or a shared connection, so load a key with ssh-add", said, try)
	case exitCode == exitNotFound:
		return fmt.Sprintf("hailmux is not on its PATH; install it there, or give its path as command under [hosts.%s]", name)
	case strings.Contains(stderr, "unknown command"), api.CodeOf(cause) == api.CodeUnknownCall:
		return "its hailmux is older than this one; update it and run `hailmux server restart` there"
	case errors.Is(cause, context.DeadlineExceeded):
		return fmt.Sprintf("it did not answer within %s; try %s", greetingTimeout, try)
	case said == "" && api.CodeOf(cause) == api.CodeFailed:
		said = plain.Fit(cause.Error(), 200)
	}
	return fmt.Sprintf("%s; if it does not come back, try %s", cmp.Or(strings.TrimSuffix(said, "."), "the link dropped"), try)
}

// pipes joins ssh's standard streams into one.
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
	t.kept = t.kept[max(0, len(t.kept)-maxStderr):]
	return len(data), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.kept)
}
