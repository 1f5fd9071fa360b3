// Package comments keeps the comments of one pane's review until they go to its agent.
package comments

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/versioned"
	"github.com/hailmux/hailmux/internal/text/plain"
)

const (
	version = 1
	// maxBytes bounds all of a pane's comments, with the lines that they are about.
	maxBytes = 1 << 20
	// maxQuoted is how many of a comment's lines the prompt repeats.
	maxQuoted = 40
)

// File holds one pane's comments. It is safe for concurrent use.
type File struct {
	// sending lets one [File.Send] through at a time, so that no comment goes twice.
	sending sync.Mutex

	// mu is never held while the pane is called, since a pane that closes waits for it.
	mu     sync.Mutex
	file   versioned.File
	closed bool
}

// document is what is stored.
type document struct {
	Comments []comment `json:"comments"`
}

type comment struct {
	api.Comment
	// Session is the one that the pane held when it was written.
	Session string `json:"session,omitempty"`
}

// At returns the comments that are stored at a path. It touches no file.
func At(path string) *File { return &File{file: versioned.File{Path: path, Version: version}} }

// read takes a damaged file for an empty one, which the next comment replaces.
func (f *File) read() ([]comment, error) {
	var stored document
	err := f.file.Read(&stored)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, versioned.ErrDamaged) {
		return nil, nil
	}
	return stored.Comments, err
}

func (f *File) write(all []comment) error {
	if len(all) == 0 || f.closed {
		return f.file.Remove()
	}
	if encoded, _ := json.Marshal(all); len(encoded) > maxBytes {
		return api.Errorf(api.CodeRefused, "a pane's comments take at most %d MiB, with their lines; send them first, or select fewer lines", maxBytes>>20)
	}
	return f.file.Write(document{all})
}

func listed(all []comment) []api.Comment {
	list := []api.Comment{}
	for _, c := range all {
		list = append(list, c.Comment)
	}
	return list
}

// List returns the comments, oldest first.
func (f *File) List() ([]api.Comment, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	all, err := f.read()
	return listed(all), err
}

// Save implements [api.SaveComment].
func (f *File) Save(saved api.Comment, session string) ([]api.Comment, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	all, err := f.read()
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(all, func(c comment) bool { return c.ID == saved.ID })
	isBlank := strings.TrimSpace(saved.Text) == ""
	switch {
	case i < 0 && saved.ID != "":
		return nil, api.Errorf(api.CodeNotFound, "there is no comment %q; it may have been sent", saved.ID)
	case i < 0 && (isBlank || saved.Path == ""):
		return nil, api.Errorf(api.CodeUsage, "a comment needs a path and a text")
	case i < 0:
		saved.ID = rand.Text()
		all = append(all, comment{Comment: saved, Session: session})
	case isBlank:
		all = slices.Delete(all, i, i+1)
	default:
		all[i].Text = saved.Text
	}
	return listed(all), f.write(all)
}

// Send hands all the comments to send as one prompt, and drops them once that has succeeded.
func (f *File) Send(send func(prompt string) error) error {
	f.sending.Lock()
	defer f.sending.Unlock()
	all, err := f.List()
	if err != nil {
		return err
	}
	if len(all) == 0 {
		return api.Errorf(api.CodeRefused, "there are no comments to send")
	}
	var prompt strings.Builder
	prompt.WriteString("Please address these comments on your changes.")
	sent := map[string]string{} // their texts, by id
	for _, c := range all {
		fmt.Fprintf(&prompt, "\n\n%s%s\n%s%s", plain.Line(c.Path), place(c.Lines), quote(c.Lines), c.Text)
		sent[c.ID] = c.Text
	}
	if err := send(prompt.String()); err != nil {
		return err
	}
	// One that was written or changed meanwhile waits for the next prompt.
	return f.drop(func(c comment) bool { return sent[c.ID] == c.Text })
}

// place says where some lines are in the later file, or in the earlier if all were removed.
func place(lines []api.PatchLine) string {
	var kept, removed []int
	for _, line := range lines {
		switch line.Kind {
		case "+", " ":
			kept = append(kept, line.Number)
		case "-":
			removed = append(removed, line.Number)
		}
	}
	if len(kept) == 0 && len(removed) > 0 {
		return numbers(removed) + " (removed)"
	}
	return numbers(kept)
}

func numbers(list []int) string {
	switch len(list) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf(":%d", list[0])
	}
	return fmt.Sprintf(":%d-%d", list[0], list[len(list)-1])
}

func quote(lines []api.PatchLine) string {
	var quoted strings.Builder
	for _, line := range lines[:min(len(lines), maxQuoted)] {
		if line.Kind != "@" {
			// A file's carriage return must not begin a line that reads like the person's own.
			quoted.WriteString("> " + line.Kind + strings.NewReplacer("\r", " ", "\n", " ").Replace(line.Text) + "\n")
		}
	}
	if len(lines) > maxQuoted {
		fmt.Fprintf(&quoted, "> and %d more lines\n", len(lines)-maxQuoted)
	}
	return quoted.String()
}

// Erase drops the comments that were written in the sessions for which isErased is true.
func (f *File) Erase(isErased func(session string) bool) error {
	return f.drop(func(c comment) bool { return isErased(c.Session) })
}

func (f *File) drop(matches func(comment) bool) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	all, err := f.read()
	if err != nil {
		return err
	}
	return f.write(slices.DeleteFunc(all, matches))
}

// Close drops all the comments, and stores no more.
func (f *File) Close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.closed = true
	_ = f.file.Remove() // What stays is cleared away at the next start.
}
