// Package vt is the emulator.
package vt

import "github.com/hailmux/hailmux/engine/internal/grid"

type Emulator struct {
	cols, rows int
	Replies    []byte
	Events     []Event
}

func New(cols, rows, scrollback int) *Emulator { return &Emulator{cols: cols, rows: rows} }
func (e *Emulator) Write([]byte)               {}
func (e *Emulator) Resize(cols, rows int)      { e.cols, e.rows = cols, rows }
func (e *Emulator) Size() (int, int)           { return e.cols, e.rows }
func (e *Emulator) Modes() Modes               { return Modes{} }
func (e *Emulator) Title() string              { return "" }
func (e *Emulator) Cursor() Cursor             { return Cursor{} }
func (e *Emulator) Row(int) grid.Row           { return grid.Row{} }
func (e *Emulator) Line(int) grid.Row          { return grid.Row{} }
func (e *Emulator) Lines() (first, top int)    { return 0, 0 }
func (e *Emulator) Epoch() int                 { return 0 }
func (e *Emulator) Hold() int                  { return 0 }
func (e *Emulator) Release()                   {}
func (e *Emulator) Restart()                   {}
func (e *Emulator) Salvage()                   {}
func (e *Emulator) SetColors(Colors)           {}
func (e *Emulator) Snapshot() []byte           { return nil }
func (e *Emulator) ModesSnapshot() []byte      { return nil }
