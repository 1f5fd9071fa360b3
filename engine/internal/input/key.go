package input

import (
	uv "github.com/charmbracelet/ultraviolet"

	"github.com/hailmux/hailmux/engine/internal/vt"
)

func (k Key) encode(vt.Modes) []byte { return []byte(string(k.Code)) }

func modifierBits(mod uv.KeyMod) int { return int(mod) }
