package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/agent/builtin"
	"github.com/hailmux/hailmux/internal/sim"
	"github.com/hailmux/hailmux/internal/sim/script"
)

// truth is what an index of a corpus must find.
type truth struct {
	Sessions []session
	Needles  []needle
}

type session struct{ Agent, ID, Cwd, Title string }

// A needle is a query that matches one session and no other.
type needle struct{ Query, ID, Kind string }

func readTruth(corpus string) (t truth, err error) {
	data, err := os.ReadFile(filepath.Join(corpus, "truth.json"))
	if errors.Is(err, fs.ErrNotExist) {
		return t, nil
	}
	if err != nil {
		return t, err
	}
	err = json.Unmarshal(data, &t)
	return t, err
}

// makeCorpus has the simulated agents write sessions of made-up words.
func makeCorpus(home string) (t truth, err error) {
	const sessions = 90
	const turns = 20
	zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.2, 3, 20_000)
	prose := func(count int) string {
		words := make([]string, count)
		for i := range words {
			if rank := zipf.Uint64(); rank < uint64(len(commonWords)) {
				words[i] = commonWords[rank]
			} else {
				words[i] = spell(rank)
			}
		}
		return strings.Join(words, " ")
	}
	for i := range sessions {
		agents := sim.Simulated(builtin.Agents())
		a := agents[i%len(agents)]
		title := prose(5)
		word := "zq" + spell(uint64(1000+i))
		past := sim.Past{Cwd: fmt.Sprint("/home/dev/project", i%7), Age: time.Duration(i) * time.Hour, Prompts: []string{title}}
		for range turns {
			past.Prompts = append(past.Prompts, prose(20))
		}
		past.Prompts[1+i%turns] += " " + word
		id, err := past.Write(a, home, func(string) (string, []script.Step) {
			return title, []script.Step{{Verb: script.Write, Arg: "notes.txt", Content: prose(1200)}, {Verb: script.Say, Arg: prose(100)}}
		})
		if err != nil {
			return t, err
		}
		t.Sessions = append(t.Sessions, session{a.Name, id, past.Cwd, title})
		t.Needles = append(t.Needles, needle{word, id, "word"})
	}
	return t, nil
}

// spell writes a number as syllables.
func spell(n uint64) (word string) {
	const consonants = "bdfgklmnprst"
	const vowels = "aeiou"
	for ; n > 0; n /= 60 {
		word += string([]byte{consonants[n%12], vowels[n/12%5]})
	}
	return word
}
