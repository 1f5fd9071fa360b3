// Package ring keeps the newest output of a process, and its terminal's sizes,
// in a file that is mapped into memory. What is put there is the kernel's at
// once, so it outlives this process without a system call. It does not outlive
// a power cut.
//
//	| header, with the newest sizes | … output … | end → a window of zeros | … older output … |
//
// Output is read straight into the window, and the end moves afterwards. If a
// kill comes between the two, the output is what is no longer zero there. A
// terminal ignores NUL, so it does not matter that the exact length is unknown.
//
// ring.go has the format, writer.go fills a ring, and reader.go reads what a
// dead writer left.
package ring

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

const (
	version = 1
	// Window is the most that one read may add.
	Window = 4 << 10
	// keptResizes is how many sizes fit in the header.
	keptResizes = 250
	headerSize  = 4 << 10
)

var magic = [8]byte{'h', 'a', 'i', 'l', 'r', 'i', 'n', 'g'}

// A Position counts the output and the resizes of a process so far.
type Position struct {
	Bytes   uint64 `json:"bytes"`
	Resizes uint64 `json:"resizes"`
}

// Lacks reports whether p comes before other in either count.
func (p Position) Lacks(other Position) bool {
	return p.Bytes < other.Bytes || p.Resizes < other.Resizes
}

// A Resize is a new size, taken after At bytes of output.
type Resize struct {
	At         uint64
	Cols, Rows uint32
}

// identity begins the file in every version.
type identity struct {
	Magic   [8]byte
	Version uint32
}

// header is laid out alike in memory and by encoding/binary: it has no padding.
type header struct {
	identity
	Replays    uint32 // those that began and did not end
	Process    int64
	Capacity   uint64 // the size of the file, less headerSize
	First, End Position
	Resizes    [keptResizes]Resize // number n is at n % keptResizes
}

// Remove deletes a ring, unless it is of a newer version. A missing one is no error.
func Remove(path string) error {
	if err := refuseNewer(path); err != nil {
		return err
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// refuseNewer fails if path holds a ring of a newer version.
func refuseNewer(path string) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	var id identity
	if binary.Read(file, binary.NativeEndian, &id) == nil && id.Magic == magic && id.Version > version {
		return fmt.Errorf("%s was written by a newer hailmux", path)
	}
	return nil
}
