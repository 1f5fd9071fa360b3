package testkit

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"strings"
	"sync"
)

// SSHD is OpenSSH's server on loopback, with keys of its own, that logs in to one home.
type SSHD struct {
	Key, KnownHosts string
	Destination     string
	Args            []string // for ssh

	mu          sync.Mutex
	cut         bool
	connections []*net.TCPConn
}

// ServeSSH starts an sshd whose sessions get this home's environment, after running the shell code login.
func (h *Home) ServeSSH(login string) *SSHD {
	h.t.Helper()
	program := "/usr/sbin/sshd"
	if found, err := exec.LookPath("sshd"); err == nil {
		program = found
	}
	if os.Geteuid() == 0 { // as root it needs the folder that its service would have made
		h.check(os.MkdirAll("/run/sshd", 0o755))
	}
	me, err := user.Current()
	h.check(err)
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	h.check(err)
	h.t.Cleanup(func() { listener.Close() })

	s := &SSHD{Key: h.Path("~/ssh/key"), KnownHosts: h.Path("~/ssh/known_hosts"), Destination: me.Username + "@127.0.0.1"}
	hostKey := h.Path("~/ssh/host")
	session := h.Write("~/ssh/session", fmt.Sprintf("#!/bin/sh\n%s\ncd %q\nexec env -i '%s' sh -c \"$SSH_ORIGINAL_COMMAND\"\n",
		login, h.Dir, strings.Join(h.Env, "' '")))
	for _, key := range []string{s.Key, hostKey} {
		h.Must(h.Program("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key))
	}
	h.Write(s.KnownHosts, "far "+h.Read(hostKey+".pub"))
	config := h.Write("~/ssh/sshd_config", fmt.Sprintf(
		"HostKey %s\nAuthorizedKeysFile %s.pub\nForceCommand %s\nSetEnv HOME=%s\nStrictModes no\nUsePAM no\nPasswordAuthentication no\nPermitUserRC no\nPrintMotd no\n",
		hostKey, s.Key, session, h.Dir))
	s.Args = []string{
		"-F", os.DevNull, "-p", fmt.Sprint(listener.Addr().(*net.TCPAddr).Port), "-i", s.Key, "-o", "IdentitiesOnly=yes", "-o", "IdentityAgent=none",
		"-o", "HostKeyAlias=far", "-o", "UserKnownHostsFile=" + s.KnownHosts, "-o", "GlobalKnownHostsFile=" + os.DevNull,
	}
	go func() {
		for conn, err := listener.AcceptTCP(); err == nil; conn, err = listener.AcceptTCP() {
			s.serve(conn, exec.Command(program, "-i", "-q", "-f", config))
		}
	}()
	return s
}

// serve runs one sshd on a connection, as inetd would.
func (s *SSHD) serve(conn *net.TCPConn, sshd *exec.Cmd) {
	s.mu.Lock()
	defer s.mu.Unlock()
	socket, err := conn.File()
	if err != nil {
		return
	}
	defer socket.Close()
	sshd.Stdin, sshd.Stdout, sshd.Env = socket, socket, []string{}
	if s.cut || sshd.Start() != nil {
		conn.Close()
		return
	}
	s.connections = append(s.connections, conn)
	go func() {
		_ = sshd.Wait()
		conn.Close()
	}()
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
