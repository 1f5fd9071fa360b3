package main

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/agent/builtin"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sim"
	"github.com/hailmux/hailmux/internal/sim/script"
	"github.com/hailmux/hailmux/internal/sys/home"
)

// recallSet is made-up sessions with half-remembered queries. It is model-labelled, and says its own format.
//
//go:embed testdata/recall.txt
var recallSet string

// A memory is a query, and the session that it is meant to find.
type memory struct{ kind, query, id string }

// writeRecallSet has the simulated agents write the sessions, a day apart, and returns the queries.
func writeRecallSet(homeDir string) (all []memory, err error) {
	agents := sim.Simulated(builtin.Agents())
	sessions := strings.Split(recallSet, "\n= ")[1:]
	for i, text := range sessions {
		head, body, _ := strings.Cut(text, "\n")
		project, title, _ := strings.Cut(head, " ")
		past := sim.Past{Cwd: "/home/dev/" + project, Age: time.Duration(len(sessions)-i) * 24 * time.Hour}
		answers := map[string][]script.Step{}
		var prompt string
		var queries []string
		for line := range strings.SplitSeq(body, "\n") {
			switch mark, rest, _ := strings.Cut(line, " "); mark {
			case ">":
				prompt = rest
				past.Prompts = append(past.Prompts, prompt)
			case "<":
				answers[prompt] = append(answers[prompt], script.Step{Verb: script.Say, Arg: rest})
			case "$":
				answers[prompt] = append(answers[prompt], script.Step{Verb: script.Run, Arg: rest})
			case "|":
				answers[prompt][len(answers[prompt])-1].Output += rest + "\n"
			case "?":
				queries = append(queries, rest)
			}
		}
		id, err := past.Write(agents[i%len(agents)], homeDir, func(prompt string) (string, []script.Step) {
			return cmp.Or(title, past.Prompts[0]), answers[prompt]
		})
		if err != nil {
			return nil, err
		}
		for _, each := range queries {
			kind, query, _ := strings.Cut(each, " ")
			all = append(all, memory{kind, query, id})
		}
	}
	return all, nil
}

// A tally counts queries by where their session was listed.
type tally struct {
	queries, first, amongFive int
	// closest counts those among the first five that were no match, but one of the closest.
	closest int
}

// scoreRecall returns the tallies by kind of query and for "all", and the queries whose session was not first.
func scoreRecall(memories []memory, search func(query string) (api.Page, error)) (tallies map[string]tally, missed []string, err error) {
	tallies = map[string]tally{}
	for _, m := range memories {
		found, err := search(m.query)
		if err != nil {
			return nil, nil, err
		}
		place := 1 + slices.IndexFunc(found.Listed(), func(s api.Session) bool { return s.ID == m.id })
		if place != 1 {
			missed = append(missed, fmt.Sprintf("%q is at %d", m.query, place))
		}
		for _, kind := range []string{"all", m.kind} {
			t := tallies[kind]
			t.add(place, len(found.Sessions) == 0)
			tallies[kind] = t
		}
	}
	return tallies, missed, nil
}

// add counts a query whose session has a place from 1, or 0 if it is not listed.
func (t *tally) add(place int, asClosest bool) {
	t.queries++
	if place == 0 || place > 5 {
		return
	}
	t.amongFive++
	if place == 1 {
		t.first++
	}
	if asClosest {
		t.closest++
	}
}

func (b *bench) recall() error {
	homeDir := filepath.Join(b.scratch, "home")
	memories, err := writeRecallSet(homeDir)
	if err != nil {
		return err
	}
	tallies, _, err := scoreRecall(memories, func(query string) (found api.Page, err error) {
		cmd := exec.Command(b.binary, "history", "search", "--json", "--", query)
		cmd.Env = []string{"HOME=" + homeDir, home.EnvHome + "=" + b.scratch}
		out, err := cmd.Output()
		if err == nil {
			err = json.Unmarshal(out, &found)
		}
		return found, err
	})
	fmt.Fprintln(b.table, "kind\tqueries\tfirst\tamong the first five\tof those, as the closest")
	for _, kind := range slices.Sorted(maps.Keys(tallies)) {
		t := tallies[kind]
		fmt.Fprintf(b.table, "%s\t%d\t%d\t%d\t%d\n", kind, t.queries, t.first, t.amongFive, t.closest)
	}
	return err
}
