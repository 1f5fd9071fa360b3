//go:build real

package real

import (
	"testing"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestALockedKeyFailsACommitAndAsksNobody(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pinentry := agent.Locate("pinentry-curses", h.Env)
	if pinentry == "" {
		t.Fatal("pinentry-curses is not installed; run .ci/tools")
	}
	// With any home but the default one, gpg starts an agent of its own.
	h.Setenv("GNUPGHOME", h.Path("~/keys"))
	h.Write("~/keys/gpg-agent.conf", "pinentry-program "+pinentry+"\n")
	defer func() { h.Must(h.Program("gpgconf", "--kill", "gpg-agent")) }()
	h.Must(h.Program("gpg", "--batch", "--pinentry-mode=loopback", "--passphrase=made-up", "--quick-gen-key", "dev <dev@example.com>", "ed25519"))
	h.Must(h.Program("gpgconf", "--reload", "gpg-agent"))
	h.Must(h.Program("ssh-keygen", "-q", "-t", "ed25519", "-N", "made-up", "-f", h.Path("~/key")))
	h.Setenv("GPG_TTY", "/dev/null") // A prompt there is never answered.
	h.Setenv("DISPLAY", ":made-up")
	h.Setenv("SSH_ASKPASS", h.Write("~/ask", "#!/bin/sh\nsleep 100\n"))

	pane := h.Open()
	h.Write("new", "work\n")
	h.Git("config", "commit.gpgSign", "true")
	h.Fails(1, "failed to sign", "commit", pane, "-m", "m", "--timeout", "30s")
	h.Git("config", "gpg.format", "ssh")
	h.Git("config", "user.signingKey", h.Path("~/key"))
	h.Fails(1, "passphrase", "commit", pane, "-m", "m", "--timeout", "30s")
	if status := h.Git("status", "--porcelain"); status != "?? new" {
		t.Errorf("git says %q", status)
	}
}
