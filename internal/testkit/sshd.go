package testkit

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
)

const sshdConfig = `HostKey %s
AuthorizedKeysFile %s.pub
ForceCommand %s
SetEnv HOME=%s
StrictModes no
UsePAM no
PasswordAuthentication no
PermitUserRC no
PrintMotd no
`

// sshSession runs a client's command with nothing but the home's environment.
const sshSession = `#!/bin/sh
%s
cd %q
exec env -i '%s' sh -c "$SSH_ORIGINAL_COMMAND"
`

// SSHD is OpenSSH's server on loopback, with keys of its own, that logs in to one home.
type SSHD struct {
	Key         string
	KnownHosts  string
	Destination string
	Args        []string // for ssh

	mu          sync.Mutex
	cut         bool
	connections []*net.TCPConn
}

// ServeSSH starts an sshd whose sessions get this home's environment, after running the shell code login.
func (h *Home) ServeSSH(login string) *SSHD {
	h.t.Helper()
	program := Tool(h.t, "sshd")
	if os.Geteuid() == 0 {
		// As root it needs the folder that its service would have made.
		h.check(os.MkdirAll("/run/sshd", 0o755))
	}
	me, err := user.Current()
	h.check(err)
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	h.check(err)
	h.t.Cleanup(func() { listener.Close() })

	hostKey := h.newSSHKey("~/ssh/host")
	s := &SSHD{
		Key:         h.newSSHKey("~/ssh/key"),
		KnownHosts:  h.Write("~/ssh/known_hosts", "far "+h.Read(hostKey+".pub")),
		Destination: me.Username + "@127.0.0.1",
	}
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	s.Args = []string{
		"-F", os.DevNull, "-p", port, "-i", s.Key, "-o", "IdentitiesOnly=yes", "-o", "IdentityAgent=none",
		"-o", "HostKeyAlias=far", "-o", "UserKnownHostsFile=" + s.KnownHosts, "-o", "GlobalKnownHostsFile=" + os.DevNull,
	}
	session := h.Write("~/ssh/session", fmt.Sprintf(sshSession, login, h.Dir, strings.Join(h.Env, "' '")))
	config := h.Write("~/ssh/sshd_config", fmt.Sprintf(sshdConfig, hostKey, s.Key, session, h.Dir))
	go func() {
		for {
			conn, err := listener.AcceptTCP()
			if err != nil {
				return
			}
			if s.serve(conn, exec.Command(program, "-i", "-q", "-f", config)) != nil {
				conn.Close()
			}
		}
	}()
	return s
}

func (h *Home) newSSHKey(name string) (path string) {
	h.t.Helper()
	path = h.Path(name)
	h.check(os.MkdirAll(filepath.Dir(path), 0o700))
	h.Must(h.Program("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path))
	return path
}

// serve starts one sshd on a connection, as inetd would.
func (s *SSHD) serve(conn *net.TCPConn, sshd *exec.Cmd) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cut {
		return errors.New("the network is cut")
	}
	socket, err := conn.File()
	if err != nil {
		return err
	}
	defer socket.Close()
	sshd.Stdin = socket
	sshd.Stdout = socket
	sshd.Env = []string{}
	if err := sshd.Start(); err != nil {
		return err
	}
	s.connections = append(s.connections, conn)
	go func() {
		_ = sshd.Wait()
		conn.Close()
	}()
	return nil
}

// Host is the table for hailmux's config that names this server.
func (s *SSHD) Host(name string) string {
	return fmt.Sprintf("[hosts.%s]\nssh = %q\nssh_args = ['%s']\n", name, s.Destination, strings.Join(s.Args, "', '"))
}

// Cut ends every connection, and refuses new ones until Mend.
func (s *SSHD) Cut() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cut = true
	// Each sshd holds a copy of its socket, so closing ours would not end the connection.
	for _, conn := range s.connections {
		_ = conn.CloseRead()
		_ = conn.CloseWrite()
	}
}

// Mend accepts connections again.
func (s *SSHD) Mend() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cut = false
}
