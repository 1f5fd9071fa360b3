package sim

import (
	"slices"
	"strconv"

	uv "github.com/charmbracelet/ultraviolet"

	"github.com/hailmux/hailmux/internal/sim/dialect"
)

// dialog is a dialog that is on the screen.
type dialog struct {
	dialect.Dialog
	highlighted int
	typed       string
	picked      bool
}

func (p *process) openDialog(d dialect.Dialog) {
	p.dialog = &dialog{Dialog: d}
	p.draw()
}

func (p *process) closeDialog() {
	p.dialog = nil
	p.Decided = nil
	p.draw()
}

// awaitChoice handles input until the open dialog is answered, and closes it.
// A denial is an interruption, as Esc is.
func (p *process) awaitChoice() (dialect.Option, error) {
	defer p.closeDialog()
	for !p.dialog.picked {
		if _, err := p.handleOne(nil); err != nil {
			return dialect.Option{}, err
		}
	}
	option := p.dialog.current()
	if option.Denies {
		return dialect.Option{}, interruption{}
	}
	if option.Typed {
		option.Answer = p.dialog.typed
	}
	return option, nil
}

func (d *dialog) current() dialect.Option { return d.Options[d.highlighted] }

// decide takes a hook's answer, which is the first option or a denial.
func (d *dialog) decide(allowed bool) error {
	if !allowed {
		return interruption{}
	}
	d.highlighted = 0
	d.picked = true
	return nil
}

// insert drops the text unless the highlighted option takes a typed answer.
func (d *dialog) insert(text string) {
	if d.current().Typed {
		d.typed += text
	}
}

func (d *dialog) press(key uv.KeyPressEvent) error {
	switch {
	case key.MatchString("esc", "ctrl+c"):
		return interruption{}
	case key.MatchString("up"):
		d.highlighted = max(d.highlighted-1, 0)
	case key.MatchString("down"):
		d.highlighted = min(d.highlighted+1, len(d.Options)-1)
	case key.MatchString("enter"):
		d.picked = true
	case key.MatchString("backspace"):
		d.typed = withoutLastRune(d.typed)
	case d.current().Typed:
		d.insert(key.Text)
	default:
		if i := d.optionForKey(key.Text); i >= 0 {
			d.highlighted = i
			d.picked = !d.current().Typed
		}
	}
	return nil
}

// optionForKey returns the index of the option with that number or shortcut, or -1.
func (d *dialog) optionForKey(key string) int {
	number, _ := strconv.Atoi(key)
	if !d.Unnumbered && number >= 1 && number <= len(d.Options) {
		return number - 1
	}
	return slices.IndexFunc(d.Options, func(o dialect.Option) bool { return o.Key != "" && o.Key == key })
}
