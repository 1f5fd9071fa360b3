package git

import (
	"bytes"
	"context"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
)

// Plumbing runs git for a subpackage. Its methods return changed copies.
type Plumbing struct{ runner }

// In returns plumbing for the repository around dir. It takes no lock and starts no file
// monitor. It is only for commands that run no content filter.
func In(dir string) Plumbing {
	p := Plumbing{writer(dir, nil)}
	return p.Env("GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1").Config("core.fsmonitor=")
}

// Unfiltered is [In] for any command, since it turns off the content filters that the repository configures.
func Unfiltered(ctx context.Context, dir string) Plumbing { return Plumbing{reader(ctx, dir)} }

// As returns plumbing for what a person asked for, in their environment and with all their settings.
func As(dir string, env []string) Plumbing { return Plumbing{writer(dir, env)} }

// Environ returns env without the variables that would point git at another repository.
func Environ(env []string) []string { return writer("", env).env }

// Own returns plumbing for a repository of hailmux's own, which no setting of the user's reaches.
func Own(gitDir string) Plumbing {
	p := Plumbing{writer(gitDir, nil)}
	p.env = agent.DropEnv(p.env, func(name string) bool { return strings.HasPrefix(name, "GIT_") && name != "GIT_EXEC_PATH" })
	p = p.Env("GIT_DIR="+gitDir, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=/dev/null")
	// Git 2.31 reads the user's config all the same.
	return p.Config("core.fsmonitor=", "core.hooksPath=/dev/null")
}

// Env adds variables, each as NAME=VALUE.
func (p Plumbing) Env(entries ...string) Plumbing {
	p.env = slices.Concat(p.env, entries)
	return p
}

// Config adds settings, each as KEY=VALUE.
func (p Plumbing) Config(settings ...string) Plumbing {
	p.options = slices.Clone(p.options)
	for _, setting := range settings {
		p.options = append(p.options, "-c", setting)
	}
	return p
}

// WorkTree makes dir the folder whose files git works on.
func (p Plumbing) WorkTree(dir string) Plumbing {
	p.dir = dir
	return p.Env("GIT_WORK_TREE=" + dir)
}

// Input gives each command that text to read.
func (p Plumbing) Input(text string) Plumbing {
	p.input = text
	return p
}

// Output returns all that a command prints.
func (p Plumbing) Output(ctx context.Context, args ...string) (string, error) {
	return p.output(ctx, args...)
}

// Head returns the start of what a command prints. It stops the command once it
// has at least that many lines, or more than that many bytes.
func (p Plumbing) Head(ctx context.Context, lines, size int, args ...string) (string, error) {
	stdout := head{linesLeft: lines, size: size}
	err := p.runInto(ctx, &stdout, args)
	if stdout.isFull() {
		err = nil
	}
	return stdout.text.String(), err
}

// head fails once it is full, which closes the command's pipe.
type head struct {
	text      strings.Builder
	linesLeft int
	size      int
}

func (h *head) isFull() bool { return h.linesLeft <= 0 || h.text.Len() > h.size }

func (h *head) Write(p []byte) (int, error) {
	h.text.Write(p)
	h.linesLeft -= bytes.Count(p, []byte("\n"))
	if h.isFull() {
		return len(p), io.ErrClosedPipe
	}
	return len(p), nil
}

// Line returns the short output of a command, without its last newline.
func (p Plumbing) Line(ctx context.Context, args ...string) (string, error) {
	return p.run(ctx, args...)
}

// Fields runs a command that ends each field with a NUL.
func (p Plumbing) Fields(ctx context.Context, args ...string) ([]string, error) {
	return p.fields(ctx, args...)
}

// Distance counts the commits that only tip has, and those that only base has.
func (p Plumbing) Distance(ctx context.Context, tip, base string) (ahead, behind int, err error) {
	return distance(ctx, p.runner, tip, base)
}

// Unresolved lists the files that have conflicts now.
func (p Plumbing) Unresolved(ctx context.Context) ([]string, error) { return unresolved(ctx, p.runner) }

// CopyIndex copies an index with its time, by which git tells the entries that it cannot trust.
func CopyIndex(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	data, err := io.ReadAll(source)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, data, info.Mode().Perm()); err != nil {
		return err
	}
	return os.Chtimes(to, time.Time{}, info.ModTime())
}

// Dirs returns the git folder of the checkout, and the one that it shares with all worktrees.
func (p Place) Dirs() (own, common string) { return p.gitDir, p.commonDir }
