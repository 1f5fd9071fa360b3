package typing

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

// reattachWait is the pause after an agent has taken an image's path for text, as one does that is still loading.
const reattachWait = 500 * time.Millisecond

var imageNote = lazy.Regexp(`\[Image\s+#\d+\]`)

// attachAll returns once the box shows a note for each of the prompt's images, and nothing else.
func (k *Keyboard) attachAll(p Prompt) error {
	if len(p.Images()) > 0 && k.Keys.PasteImage == nil { // The prompt was queued for another agent.
		return api.Errorf(api.CodeRefused, "hailmux cannot attach an image in %s's input box", k.agent.Label)
	}
	for end := k.scene.Now.Add(echoTimeout); ; {
		attached, err := k.attachEach(p)
		if attached || err != nil {
			return err
		}
		k.clearBox()
		if !k.scene.Now.Before(end) {
			return api.Errorf(api.CodeRefused, "%s did not attach an image; its model may take none, or the stored file is gone", k.agent.Label)
		}
		k.pauseUntil(k.scene.Now.Add(reattachWait))
		if !k.mayBegin(p) || k.draft() != "" {
			return ErrLater
		}
	}
}

// attachEach pastes one path after another, since an agent reads each file in its own time.
func (k *Keyboard) attachEach(p Prompt) (attached bool, err error) {
	for _, path := range p.Images() {
		paste := k.Keys.PasteImage(path)
		k.Leftover += paste
		before := k.draft()
		showsNote := func() bool { return k.draft() != before && endsInNote(k.draft()) }
		showsPath := func() bool { return strings.Contains(skeleton(k.draft()), skeleton(filepath.Base(path))) }
		k.do(step{
			press:  []engine.Input{engine.Paste(paste)},
			expect: func() bool { return showsNote() || showsPath() || k.isCovered(p) },
			within: echoTimeout,
		})
		if k.isCovered(p) {
			return false, ErrLater
		}
		if !showsNote() {
			return false, nil
		}
	}
	return true, nil
}

func endsInNote(draft string) bool {
	notes := imageNote().FindAllStringIndex(draft, -1)
	return len(notes) > 0 && strings.TrimSpace(draft[notes[len(notes)-1][1]:]) == ""
}

// showsAfterImages is for a box whose notes are known to stand for images, and so for none of the text.
func (k *Keyboard) showsAfterImages(text string) bool {
	if k.scene.Box == nil {
		return false
	}
	box := *k.scene.Box
	box.Draft = strings.TrimSpace(imageNote().ReplaceAllString(box.Draft, ""))
	return shows(k.Keys, &box, imageNote().ReplaceAllString(text, ""))
}
