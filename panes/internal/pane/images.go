package pane

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/imagefile"
	"github.com/hailmux/hailmux/internal/sys/atomicfile"
	"github.com/hailmux/hailmux/internal/sys/bounded"
	"github.com/hailmux/hailmux/panes/internal/turns"
)

// ImagesDir has a folder for each pane, with the images of the prompts that may yet be typed.
func (s *Shared) ImagesDir() string { return filepath.Join(s.Dirs.State, "images") }

func (s *Shared) imagesOf(pane string) string { return filepath.Join(s.ImagesDir(), pane) }

// CheckImages says why a prompt for an agent, or with nil for any other program, cannot have those images.
func CheckImages(a *agent.Agent, images []api.Image) error {
	switch {
	case len(images) == 0:
		return nil
	case a == nil:
		return api.Errorf(api.CodeRefused, "only an agent takes an image, and the pane has none")
	case a.Keys.PasteImage == nil:
		return api.Errorf(api.CodeRefused, "hailmux cannot attach an image in %s's input box; name the file in the prompt instead", a.Label)
	}
	return imagefile.Check(images)
}

// storeImages writes a prompt's images, and returns their names in the pane's folder.
func (p *Pane) storeImages(images []api.Image) (names []string, err error) {
	for _, image := range images {
		format, err := imagefile.Format(image)
		name := rand.Text() + "." + format
		if err == nil {
			err = atomicfile.Write(filepath.Join(p.shared.imagesOf(p.ID), name), image.Data)
		}
		if err != nil {
			p.shared.removeImages(p.ID, names)
			return nil, api.Errorf(api.CodeFailed, "the prompt was not queued, since its image cannot be saved: %v", err)
		}
		names = append(names, name)
	}
	return names, nil
}

// copyImages gives this pane the images of prompts that move to it, and returns their names.
func (p *Pane) copyImages(from *Pane, prompts []turns.Turn) (names []string, err error) {
	for _, prompt := range prompts {
		names = append(names, prompt.ImageFiles...)
	}
	for _, name := range names {
		data, err := bounded.ReadFile(filepath.Join(p.shared.imagesOf(from.ID), name), api.MaxImageBytes)
		if err != nil {
			continue // Its prompt fails when it is typed, as it would have there.
		}
		if err := atomicfile.Write(filepath.Join(p.shared.imagesOf(p.ID), name), data); err != nil {
			return nil, err
		}
	}
	return names, nil
}

func (s *Shared) storedImages(pane string) (names []string) {
	entries, _ := os.ReadDir(s.imagesOf(pane)) // Most panes have no such folder.
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func (s *Shared) removeImages(pane string, names []string) {
	for _, name := range names {
		_ = os.Remove(filepath.Join(s.imagesOf(pane), name)) // What stays goes with the pane.
	}
}

// without returns the names that are not among the others.
func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}
