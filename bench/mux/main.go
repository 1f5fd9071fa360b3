// Mux measures hailmux beside tmux, from outside and in one run. It plays a
// 200x50 terminal, and reads CPU time and memory from Linux's /proc.
//
//	go run ./bench/mux -hailmux bin/hailmux [-tmux PATH] [-quick] [-only flood,echo]
//
// measures.go says what is measured, session.go drives a multiplexer, and
// pane.go is this program again, as what runs in the panes.
package main

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// effort is how much is measured.
type effort struct{ megabytes, runs, keys int }

// figure is one result.
type figure struct {
	name  string
	value float64
}

func main() {
	err := run()
	if err != nil {
		fmt.Fprintln(os.Stderr, "mux:", err)
		os.Exit(1)
	}
}

func run() error {
	ours := flag.String("hailmux", "hailmux", "the hailmux binary")
	peer := flag.String("tmux", "tmux", "the tmux binary")
	quick := flag.Bool("quick", false, "smaller streams and fewer samples")
	only := flag.String("only", "flood,echo,idle,memory,start", "the measures to take")
	role := flag.String("pane", "", "be the program in a pane")
	flag.Parse()
	if *role != "" {
		return runPane(*role)
	}
	size := effort{megabytes: 16, runs: 3, keys: 500}
	if *quick {
		size = effort{megabytes: 2, runs: 1, keys: 100}
	}
	if err := errors.Join(resolve(peer), resolve(ours)); err != nil {
		return err
	}

	fmt.Printf("%-34s%10s%10s%8s\n", "", "tmux", "hailmux", "ratio")
	for _, m := range measures() {
		if !slices.Contains(strings.Split(*only, ","), m.group) {
			continue
		}
		theirs, err := m.repeat(tmux(*peer), size)
		if err != nil {
			return fmt.Errorf("%s, tmux: %w", m.group, err)
		}
		mine, err := m.repeat(hailmux(*ours), size)
		if err != nil {
			return fmt.Errorf("%s, hailmux: %w", m.group, err)
		}
		for i, f := range theirs {
			fmt.Printf("%-34s%10.2f%10.2f%8.2f\n", m.group+" "+f.name, f.value, mine[i].value, mine[i].value/f.value)
		}
	}
	return nil
}

// resolve makes a program's path absolute.
func resolve(program *string) (err error) {
	*program, err = exec.LookPath(*program)
	if err == nil {
		*program, err = filepath.Abs(*program)
	}
	return err
}

// percentile returns the value that a share of the others do not exceed.
func percentile(values []float64, share float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return sorted[int(math.Round(share*float64(len(sorted)-1)))]
}
