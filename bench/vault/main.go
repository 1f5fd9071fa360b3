// Vault measures the history index beside `rg -i -j1` over the same files, in one run.
//
//	go run ./bench/vault -hailmux bin/hailmux [-home DIR]
//
// DIR is any home folder; it is only read, and the index goes to a temporary
// one. Without it, a small store is made up (corpus.go). If DIR has a
// truth.json, its sessions and needles are checked. With -recall, it only
// scores the binary on half-remembered queries (recall.go), as it can any release.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"text/tabwriter"
	"time"

	"github.com/hailmux/hailmux/internal/agent/builtin"
	"github.com/hailmux/hailmux/internal/sim"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/vault"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "vault:", err)
		os.Exit(1)
	}
}

type bench struct {
	binary, corpus, scratch string
	truth                   truth
	table                   *tabwriter.Writer
	rg                      cost
	onlyBuild, onlyIndex    bool
}

func run() (err error) {
	b := bench{table: tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
	flag.StringVar(&b.binary, "hailmux", "hailmux", "the hailmux binary")
	flag.StringVar(&b.corpus, "home", "", "a home folder with transcripts")
	flag.BoolVar(&b.onlyBuild, "build", false, "only build the index, and check it against the truth")
	flag.BoolVar(&b.onlyIndex, "index", false, "leave out the commands, the kept copies and the one large transcript")
	onlyRecall := flag.Bool("recall", false, "only score the half-remembered queries")
	flag.Parse()
	b.scratch, err = os.MkdirTemp("", "hailmux-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	if *onlyRecall {
		return errors.Join(b.recall(), b.table.Flush())
	}
	if b.corpus == "" {
		fmt.Println("This store is small and made up. The targets are for one of 500 MB: give it with -home.")
		b.corpus = filepath.Join(b.scratch, "home")
		b.truth, err = makeCorpus(b.corpus)
	} else {
		b.corpus, err = filepath.Abs(b.corpus)
		if err != nil {
			return err
		}
		b.truth, err = readTruth(b.corpus)
	}
	if err != nil {
		return err
	}
	return errors.Join(b.measure(), b.table.Flush())
}

func (b *bench) measure() error {
	v := openVault(rootsIn(b.corpus), b.scratch)
	defer v.Close()
	fmt.Fprintln(b.table, "measure\tresult\tbeside rg\ttarget")
	if err := b.scan(rootsIn(b.corpus)); err != nil {
		return err
	}
	steps := b.steps()
	for i, step := range steps {
		fmt.Fprintf(os.Stderr, "step %d of %d\n", i+1, len(steps)) // At 5 GB, they take minutes.
		if err := step(v); err != nil {
			return err
		}
	}
	return nil
}

// steps returns those that the flags ask for.
func (b *bench) steps() []func(*vault.Vault) error {
	steps := []func(*vault.Vault) error{b.build, b.check}
	if b.onlyBuild {
		return steps
	}
	steps = append(steps, b.search, b.keystrokes, b.read)
	if !b.onlyIndex {
		steps = append(steps, b.commands, b.findInside)
	}
	return append(steps, b.followLive) // It comes last, since it adds a session.
}

// openVault opens the transcripts in some folders, with its own files under scratch.
func openVault(roots map[string][]string, scratch string) *vault.Vault {
	dirs := home.Under(scratch)
	return vault.Open(vault.Options{Agents: builtin.Agents(), Cache: dirs.Cache, Data: dirs.Data, Roots: roots})
}

func rootsIn(homeDir string) map[string][]string {
	return vault.DefaultRoots(builtin.Agents(), func(name string) string { return map[string]string{"HOME": homeDir}[name] })
}

func (b *bench) row(measure, result, beside, target string) {
	fmt.Fprintf(b.table, "%s\t%s\t%s\t%s\n", measure, result, beside, target)
}

func (b *bench) timeRow(measure string, took time.Duration, target string) {
	b.row(measure, millis(took), fmt.Sprintf("1/%.1f", b.rg.wall.Seconds()/took.Seconds()), target)
}

func millis(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }

// cost is what a process used.
type cost struct {
	wall, cpu time.Duration
	// kernel is a part of cpu. It is large if the files had to be read from a disk.
	kernel time.Duration
	peak   int64
}

// medianCost runs a command so many times, and returns the median cost.
func (b *bench) medianCost(times int, name string, args ...string) (cost, error) {
	costs := make([]cost, times)
	for i := range costs {
		cmd := exec.Command(name, args...)
		cmd.Env = []string{"HOME=" + b.corpus, home.EnvHome + "=" + b.scratch}
		began := time.Now()
		_, err := cmd.Output()
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && name == "rg" && exit.ExitCode() == 1 {
			err = nil // It found no match.
		} else if ok {
			err = fmt.Errorf("%w: %s", err, exit.Stderr)
		}
		if err != nil {
			return cost{}, fmt.Errorf("%s: %w", name, err)
		}
		costs[i] = cost{wall: time.Since(began), cpu: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}
		costs[i].kernel = cmd.ProcessState.SystemTime()
		if usage, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage); ok {
			costs[i].peak = usage.Maxrss
			if runtime.GOOS == "linux" {
				costs[i].peak *= 1024
			}
		}
	}
	slices.SortFunc(costs, func(a, b cost) int { return int(a.wall - b.wall) })
	return costs[times/2], nil
}

// absent is a word that no transcript has, so that rg prints nothing.
const absent = "zqwxvjkphyx"

func (b *bench) scan(roots map[string][]string) (err error) {
	args := []string{"-i", "-j1", "--no-ignore", "--glob", "*.jsonl", absent}
	for _, a := range sim.Simulated(builtin.Agents()) {
		for _, tree := range a.Transcripts.Trees {
			dir := filepath.Join(roots[a.Name][0], tree)
			if _, err := os.Stat(dir); err == nil {
				args = append(args, dir)
			}
		}
	}
	if args[len(args)-1] == absent {
		return fmt.Errorf("%s has no transcripts", b.corpus)
	}
	b.rg, err = b.medianCost(7, "rg", args...)
	if err == nil {
		b.row("rg -i -j1, one word", millis(b.rg.wall), millis(b.rg.cpu)+" of CPU", "")
	}
	return err
}

func (b *bench) build(v *vault.Vault) error {
	built, err := b.medianCost(1, b.binary, "history", "sync")
	if err != nil {
		return err
	}
	progress, err := v.Sync(context.Background(), vault.SyncOptions{})
	if err != nil {
		return err
	}
	health, err := v.Health(context.Background())
	b.row("corpus", fmt.Sprintf("%.0f MB, %d files", float64(progress.Total)/1e6, health.Files), "", "")
	b.row("first build, CPU", fmt.Sprintf("%.2f s (%.2f s in the kernel, %.2f s wall)", built.cpu.Seconds(), built.kernel.Seconds(), built.wall.Seconds()),
		fmt.Sprintf("%.0f times", built.cpu.Seconds()/b.rg.cpu.Seconds()), "30 times")
	b.row("first build, peak memory", fmt.Sprintf("%.0f MB", float64(built.peak)/1e6), "", "120 MB")
	b.row("index size", fmt.Sprintf("%.1f MB, %.1f%%", float64(health.IndexBytes)/1e6, 100*float64(health.IndexBytes)/float64(progress.Total)), "", "8%")
	return err
}

func (b *bench) commands(v *vault.Vault) error {
	for _, word := range []struct{ kind, text string }{{"rare", b.rareWords()[0]}, {"common", commonWords[0]}} {
		took, err := b.medianCost(9, b.binary, "history", "search", word.text)
		if err != nil {
			return err
		}
		b.timeRow("history search, "+word.kind+" word", took.wall, "1/2")
	}
	kept, err := b.medianCost(1, b.binary, "history", "sync", "--keep")
	if err != nil {
		return err
	}
	health, err := v.Health(context.Background())
	b.row("first kept copies, CPU", fmt.Sprintf("%.2f s for %.0f MB", kept.cpu.Seconds(), float64(health.CopyBytes)/1e6),
		fmt.Sprintf("%.0f times", kept.cpu.Seconds()/b.rg.cpu.Seconds()), "")
	took, err2 := b.medianCost(9, b.binary, "history", "search", commonWords[0])
	b.timeRow("history search, with copies kept", took.wall, "1/2")
	return errors.Join(err, err2)
}
